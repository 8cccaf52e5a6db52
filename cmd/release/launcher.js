#!/usr/bin/env node
// Runs the binary for this platform, which lies in the package beside this file.
const { spawn } = require("node:child_process");
const { join } = require("node:path");

const windows = process.platform === "win32";
const platform = windows ? "win32-x64" : `${process.platform}-${process.arch}`; // Windows on ARM runs x64 programs
const child = spawn(join(__dirname, platform, windows ? "sindexer.exe" : "sindexer"), process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("error", (error) => {
  console.error(`sindexer cannot run on ${platform}: ${error.message}`);
  process.exit(2);
});
child.on("exit", (code, signal) => process.exit(code ?? 128 + require("node:os").constants.signals[signal]));
