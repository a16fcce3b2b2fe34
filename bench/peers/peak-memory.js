// Loaded into a measured process with --import.
process.on("exit", () => process.stderr.write(`peak ${process.resourceUsage().maxRSS} KB\n`));
