import { escapeHtml } from "../markup.js";

/** Where the browser refuses the clipboard, the older command is tried. If that fails too, the text is left selected for the reader to copy. */
export const COPY_SCRIPT = `
for (const box of document.querySelectorAll(".copyable")) {
  const [button, source] = box.children;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(source.textContent + "\\n");
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(source);
      button.textContent = document.execCommand("copy") ? "Copied" : "Selected: copy it with the keyboard";
    }
  });
}
`;

export function copyableToHtml(source: string): string {
  const text = `<pre tabindex="0">${escapeHtml(source)}</pre>`;
  return `<div class="copyable"><button class="scripted">Copy</button>${text}</div>`;
}
