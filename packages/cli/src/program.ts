import { messageOf, type Result } from "@predgate/core";
import {
  check,
  compareFiles,
  diagnoseFile,
  evaluateFile,
  init,
  type RunOptions,
  suggestTolerances,
} from "@predgate/runner";
import { Command, CommanderError } from "commander";
import manifest from "../package.json" with { type: "json" };
import { addOutput, addSettings, pickOverrides } from "./flags.js";
import { guardCommands } from "./guards.js";
import { deliver, type OutputFlags, printError } from "./output.js";
import { printable, progressLine, type Terminal } from "./terminal.js";

type Flags = OutputFlags & Record<string, string | undefined>;

const NAMED_CONFIG = "Read settings and gates from this file. By default none is read";
const USUAL_CONFIG = "The config file, if it is not predgate.yml";
const BASE_REF = "The commit to compare with. By default the merge base with the default branch";
const FOR_CHECK_ONLY = { except: ["predictions", "baseline", "sources"] };
/** `tolerance` reads no reference, but saves one with the gates. */
const FOR_TOLERANCES = { except: [...FOR_CHECK_ONLY.except, "base-prediction-column", "base-score-column"] };
const FOR_COMPARISONS_ONLY = { except: [...FOR_TOLERANCES.except, "reference", "reference-tolerance"] };
/** `history` judges no gate. It takes these all the same, so that one set of flags serves it and `check`. */
const NOT_FOR_HISTORY = [
  ...FOR_COMPARISONS_ONLY.except.filter((name) => name !== "predictions"),
  ...["tolerance", "noise", "max-dropped", "max-relabelled", "damage", "slice", "explore", "show"],
];

const examples = (...lines: string[]): string => `\nExamples:\n${lines.map((line) => `  predgate ${line}`).join("\n")}`;

/** Runs the command line, and gives the exit code: 0 for a pass, 1 for a failed gate, 2 for bad input or settings. */
export async function run(args: string[], terminal: Terminal): Promise<number> {
  const progress = progressLine(terminal);
  const runOptions = (flags: Flags): RunOptions => ({
    overrides: pickOverrides(flags),
    config: flags.config,
    name: flags.name,
    onProgress: progress.update,
  });
  let exitCode = 0;
  const report = async (result: Promise<Result>, flags: Flags): Promise<void> => {
    exitCode = await deliver(await result.finally(progress.clear), flags, terminal);
  };

  const program = new Command("predgate")
    .description("Fails a pull request whose model predictions got worse, and says why.")
    .version(manifest.version)
    .exitOverride()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(text),
    })
    .addHelpText(
      "after",
      examples("compare base.csv pr.csv", "check --predictions eval/predictions.csv", "compare --help"),
    )
    .addHelpText("after", "\nExit codes: 0 pass, 1 a gate failed, 2 bad input or settings.");

  addSettings(addOutput(program.command("evaluate"), NAMED_CONFIG), FOR_COMPARISONS_ONLY)
    .description("Show one file's metrics. Only min and max gates apply")
    .argument("<file>", "The predictions")
    .addHelpText(
      "after",
      examples(
        "evaluate predictions.csv --positive spam",
        "evaluate submission.csv --truth solution.csv --format json",
      ),
    )
    .action((file, flags) => report(evaluateFile(file, runOptions(flags)), flags));

  addSettings(addOutput(program.command("compare"), NAMED_CONFIG), FOR_CHECK_ONLY)
    .description("Compare two files, and fail if the second is worse")
    .argument("<base>", "The predictions to compare with")
    .argument("[head]", "The new predictions. Leave it out where --base-prediction-column finds both sides in one file")
    .addHelpText(
      "after",
      examples(
        "compare base.csv pr.csv --tolerance 1% --slice language",
        "compare base.csv pr.csv --format html --output report.html",
      ),
    )
    .action((base, head, flags, command: Command) => {
      const mayHoldBoth = flags.basePredictionColumn ?? flags.baseScoreColumn ?? flags.config;
      if (head === undefined && mayHoldBoth === undefined) command.error("error: missing required argument 'head'");
      return report(compareFiles(base, head, runOptions(flags)), flags);
    });

  const checking = program.command("check").option("--base-ref <ref>", BASE_REF);
  addSettings(addOutput(checking, USUAL_CONFIG), { hidden: ["threshold"] })
    .description("Compare the working tree with git, as the Action does")
    .addHelpText("after", examples("check", "check --predictions eval/predictions.csv --base-ref origin/main"))
    .action((flags) => report(check({ ...runOptions(flags), base: flags.baseRef, handleSignals: true }), flags));

  const history = program
    .command("history")
    .option("--since <ref>", "The tag, commit or date to start at. By default the first commit")
    .option("--row <id>", "Show what each version said of this row")
    .option("--results <folder>", "Use saved results, for predictions that are made in CI");
  addSettings(addOutput(history, "The config file, if it is not predgate.yml"), { hidden: NOT_FOR_HISTORY })
    .description("Show how each model moved, which change cost the most, and which rows never work")
    .addHelpText("after", examples("history --since v1.0", "history --format html --output history.html"))
    .action(async (flags) => {
      const { showHistory } = await import("./history.js");
      const { since, row, results } = flags;
      await showHistory({ ...runOptions(flags), since, row, results }, flags, terminal);
    });

  const accepting = program
    .command("accept")
    .requiredOption("--reason <text>", "Why the change is intended")
    .option("--base-ref <ref>", BASE_REF)
    .option("--config <path>", USUAL_CONFIG)
    .option("--name <name>", "The one evaluation of the config to accept");
  addSettings(accepting, { hidden: ["threshold"] })
    .description("Run the check, and write an entry in .predgate/accept/ for each evaluation that fails")
    .addHelpText("after", examples('accept --reason "A smaller model, for phones"'))
    .action(async (flags, command: Command) => {
      const reason = flags.reason.trim();
      if (reason === "") command.error("error: `--reason` must say why the change is intended.");
      const result = check({ ...runOptions(flags), base: flags.baseRef, handleSignals: true });
      exitCode = await (await import("./accept.js")).accept(await result.finally(progress.clear), reason, terminal);
    });

  addOutput(program.command("diagnose"), "Read the diagnostics plugin's options from this file")
    .description("Diagnose a learning curve, parameter sweep or training log")
    .argument("<file>", "The curve")
    .option("--x <column>", "The column that was varied")
    .option("--target-error <error>", "The error that would be good enough, against which bias is judged")
    .option("--kind <kind>", "What x is, where its name does not say (size, capacity, regularisation, epoch, sweep)")
    .option("--train-column <column>", "The column of training errors")
    .option("--validation-column <column>", "The column of validation errors")
    .option("--better <direction>", "Whether higher or lower values are better")
    .addHelpText(
      "after",
      examples("diagnose learning-curve.csv --target-error 0.05", "diagnose cv_results.csv --x param_max_depth"),
    )
    .action((file, flags) => {
      const { x, kind, better, targetError, trainColumn, validationColumn } = flags;
      const target = targetError?.trim() && Number.isFinite(Number(targetError)) ? Number(targetError) : targetError;
      const curve = {
        x,
        kind,
        better,
        "target-error": target,
        "train-column": trainColumn,
        "validation-column": validationColumn,
      };
      return report(diagnoseFile(file, curve, runOptions(flags)), flags);
    });

  const tolerance = program
    .command("tolerance")
    .option("--write", "Put the gates into the config, by default predgate.yml, and keep its comments")
    .option("--config <path>", NAMED_CONFIG)
    .option("--name <name>", "The one evaluation of the config to use");
  addSettings(tolerance, FOR_TOLERANCES)
    .description("Print a config whose tolerances cover the noise between retrainings")
    .argument("<files...>", "Three or more retrainings that differ only in their seed, or one file with --run-column")
    .addHelpText(
      "after",
      examples("tolerance seeds/*.csv --write --reference v1", "tolerance seeds.csv --run-column seed"),
    )
    .action(async (files, flags) => {
      const config = await suggestTolerances(files, { ...runOptions(flags), write: flags.write }).finally(
        progress.clear,
      );
      terminal.stdout.write(config.split("\n").map(printable).join("\n"));
    });

  addSettings(program.command("init").option("--name <name>", "What to call the evaluation"), {
    except: ["predictions", "baseline"],
  })
    .description("Add a predictions file to predgate.yml, and write the workflow")
    .argument("[file]", "The predictions. By default the one file whose name says so")
    .addHelpText("after", examples("init eval/predictions.csv --positive spam"))
    .action(async (file, flags) => {
      const actionRef = manifest.version === "0.0.0" ? "main" : `v${manifest.version.split(".")[0]}`;
      const said = await init(file, { ...runOptions(flags), actionRef }).finally(progress.clear);
      terminal.stdout.write(`${said.map(printable).join("\n")}\n`);
    });

  guardCommands(program, terminal);
  try {
    await program.parseAsync(args, { from: "user" });
    return exitCode;
  } catch (error) {
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
    printError(terminal, messageOf(error));
    return 2;
  }
}
