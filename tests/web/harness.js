// Starts the browser and the dashboard, for the tests and the benchmark.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { chromium } from "playwright-core";

/** $CHROMIUM names another browser than the `chromium` in PATH. */
export function launch() {
	const find = ["-c", 'command -v "${CHROMIUM:-chromium}"'];
	return chromium.launch({
		executablePath: execFileSync("sh", find, { encoding: "utf8" }).trim(),
	});
}

/** `options` are those of spawn(). */
export async function serve(options) {
	const child = spawn("git-crucible", ["serve"], {
		...options,
		stdio: ["ignore", "pipe", "pipe"],
	});
	let said = "";
	child.stderr.on("data", (text) => (said += text));
	const ended = once(child, "close");
	const [url] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
	if (typeof url !== "string") throw new Error(`serve did not start: ${said}`);
	async function stop() {
		child.kill();
		const [, signal] = await ended;
		if (signal !== "SIGTERM") throw new Error(`serve ended by itself: ${said}`);
	}
	return { url, stop };
}
