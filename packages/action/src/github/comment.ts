import { context } from "@actions/github";
import type { MarkdownOptions } from "@predgate/report";
import { type Client, isRefusal, paged, withRetries } from "./client.js";

/** Which pull request a report is for, and which run made it. */
export interface Target {
  number: number;
  headCommit: string;
  /** Later runs have larger ids. */
  runId: number;
  /** Whether this is a fork's run, whose token no setting can make writable. */
  readOnly: boolean;
  /** Where an `accept` entry would be added. */
  branch?: MarkdownOptions["branch"];
}

export interface Comment {
  key: string;
  /** Draws the report within a number of characters. */
  render(maxLength: number): string;
  /** `always` starts a comment where there is none, `if-current` only while the PR's head has not moved. */
  start: "always" | "if-current" | "never";
}

const LONGEST_COMMENT = 65_536;

/** Brings the one comment for a key up to date, and says what it did. */
export function upsertComment(client: Client, target: Target, { key, render, start }: Comment): Promise<string> {
  const marker = `<!-- predgate key=${encodeURIComponent(key)} run=`;
  const header = `${marker}${target.runId} -->\n`;
  const footer = `\n<sub>For commit ${target.headCommit.slice(0, 7)}</sub>\n`;
  const body = header + render(LONGEST_COMMENT - header.length - footer.length) + footer;
  const { issues, pulls } = client.rest;

  return withRetries(async () => {
    const own = await ownComments(client, target.number, marker);
    if (own.some((comment) => Number.parseInt(comment.body.slice(marker.length), 10) > target.runId)) {
      return "A newer run has written the comment, so it stays as it is.";
    }
    const [first, ...doubles] = own;
    if (first) {
      if (first.body !== body) await issues.updateComment({ ...context.repo, comment_id: first.id, body });
      // Two runs that start together can both find no comment, and both post.
      for (const { id } of doubles) await issues.deleteComment({ ...context.repo, comment_id: id });
      return "Updated the comment.";
    }
    if (start === "never") return "Nothing changed, so there is no comment.";
    // A newer run with nothing to say leaves no comment by which to know of it.
    if (start === "if-current") {
      const { data } = await pulls.get({ ...context.repo, pull_number: target.number });
      if (data.head.sha !== target.headCommit) return "The pull request has a newer commit, so there is no comment.";
    }
    await issues.createComment({ ...context.repo, issue_number: target.number, body });
    return "Posted the comment.";
  });
}

async function ownComments(client: Client, number: number, marker: string): Promise<{ id: number; body: string }[]> {
  const comments = paged(
    async (paging) =>
      (await client.rest.issues.listComments({ ...context.repo, issue_number: number, ...paging })).data,
  );
  const own = [];
  let author: string | undefined;
  for await (const { id, body, user } of comments) {
    if (!body?.startsWith(marker)) continue;
    // Anyone can plant a marker.
    author ??= await ownLogin(client);
    if (user?.login === author) own.push({ id, body });
  }
  return own;
}

/** A person's token is answered by `GET /user`. An app's is refused there, but answered by GraphQL. */
async function ownLogin(client: Client): Promise<string> {
  const unlessRefused = (error: unknown) => (isRefusal(error) ? null : Promise.reject(error));
  const person = await client.rest.users.getAuthenticated().catch(unlessRefused);
  if (person?.data.login) return person.data.login;
  const app = await client
    .request("POST /graphql", { query: "{ viewer { login } }", baseUrl: graphqlBase() })
    .catch(unlessRefused);
  if (typeof (person ?? app)?.data === "string") throw new Error("an incomplete reply");
  const login: string = app?.data.data?.viewer?.login ?? "github-actions";
  return login.endsWith("[bot]") ? login : `${login}[bot]`;
}

/** GitHub Enterprise Server has REST under `/api/v3`, and GraphQL under `/api`. */
function graphqlBase(): string {
  return context.apiUrl.replace(/\/v3\/?$/, "");
}
