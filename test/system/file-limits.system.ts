import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { LIMITS } from "@predgate/readers";
import { afterAll, expect, test } from "vitest";

const root = join(import.meta.dirname, "../..");
const cwd = mkdtempSync(join(tmpdir(), "predgate-limits-"));
afterAll(() => rmSync(cwd, { recursive: true }));

// The heap's cap does not cover typed arrays, so the process also reports its peak size.
const REPORT_PEAK = "data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))";

function run(command: string, content: string | Buffer, ...flags: string[]) {
  writeFileSync(join(cwd, "input"), content);
  const args = ["--max-old-space-size=128", "--import", REPORT_PEAK, join(root, "packages/cli/dist/predgate.js")];
  const { status, stderr } = spawnSync(process.execPath, [...args, command, "input", ...flags], {
    cwd,
    encoding: "utf8",
  });
  return { status, stderr, megabytes: Number(/peak (\d+)/.exec(stderr)?.[1]) / 1024 };
}

/** A small gzip file that inflates to `opening`, then to a gigabyte of `text` over and over. */
function inflating(opening: string, text: string) {
  const megabyte = gzipSync(text.repeat(Math.ceil(2 ** 20 / text.length)));
  return Buffer.concat([gzipSync(opening), ...Array(1024).fill(megabyte)]);
}

const lines = (count: number, line: (row: number) => string) =>
  Array.from({ length: count }, (_, row) => line(row)).join("\n");
const npy = (shape: string) => {
  const header = `{'descr': '<f8', 'fortran_order': False, 'shape': (${shape}), }\n`;
  return Buffer.from(`\x93NUMPY\x01\0${String.fromCharCode(header.length)}\0${header}`, "latin1");
};
const HEADER = "label,prediction\n";

test.each([
  ["endless rows", () => inflating(HEADER, "1,0\n"), /50,000,000 rows.*count-column/, 700],
  ["endless empty lines", () => inflating(`${HEADER}1,1`, "\n"), /50,000,000 rows/, 300],
  ["a quote that never closes", () => inflating(`${HEADER}1,"`, "a\n"), /line 2.*33,554,432 bytes in a row/, 400],
  ["an endless row of separators", () => inflating(HEADER, ","), /200,000 columns/, 300],
  ["an endless JSON string", () => inflating('{"label":"', "a"), /bytes in a row/, 400],
  ["endless JSON nesting", () => inflating("[", "["), /limit of 200 levels/, 200],
  ["a long label", () => `${HEADER}1,${"a".repeat(5000)}`, /line 2.*4,096 bytes in a cell/, 200],
  ["a long id", () => `id,${HEADER}${"a".repeat(5000)},1,1`, /column `id`.*4,096 bytes in a cell/, 200],
  ["text ids as labels", () => HEADER + lines(1e6, (row) => `u${row},1`), /100,000 distinct.*ids.*label-column/, 250],
  ["numeric ids as labels", () => HEADER + lines(1e6, (row) => `${row},1`), /100,000 distinct.*label-column/, 250],
  ["a few ids as labels", () => HEADER + lines(500, (row) => `u${row},1`), /500 classes.*label-column/, 200],
  ["an array that claims too many rows", () => npy("9000000000,"), /50,000,000 rows/, 200],
  ["an array that claims too many scores", () => npy("1000000, 1000"), /250,000,000 scores/, 200],
])("%s: a refusal that names the limit, in bounded memory", (_, content, message, megabytes) => {
  const result = run("evaluate", content());
  expect(result.stderr).toMatch(message);
  expect(result.status).toBe(2);
  expect(result.megabytes).toBeLessThan(megabytes);
});

test("ids as a slice are refused", () => {
  const { stderr } = run("evaluate", `user,${HEADER}${lines(200_000, (row) => `${row},1,1`)}`, "--slice", "user");
  expect(stderr).toMatch(/line 100002, column `user`.*100,000 distinct/);
});

test("an endless training log is refused", () => {
  expect(run("diagnose", inflating("epoch,loss,val_loss,a,b,c,d,e,f,g\n", "1,1,1,,,,,,,\n")).stderr).toMatch(
    /5,000,000 cells/,
  );
});

test("the docs give every limit", () => {
  const docs = readFileSync(join(root, "docs/formats.md"), "utf8");
  const units = { "": 1, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30 };
  const figures = [...docs.matchAll(/\| ([\d,]+) ?(\wiB|) \|$/gm)];
  const stated = figures.map(([, figure, unit]) => Number(figure.replaceAll(",", "")) * units[unit]);
  expect(stated).toEqual(expect.arrayContaining(Object.values(LIMITS)));
});
