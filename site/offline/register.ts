/** Installs the service worker once the page has all it needs, since that downloads the rest of the site. */

import { engine } from "../engine/client";
import { siteAddress } from "../location/addresses";

const QUIET_MS = 3000;
let timer: ReturnType<typeof setTimeout> | undefined;
const waiting = new AbortController();

function waitForQuiet(): void {
  clearTimeout(timer);
  if (engine.status.phase === "ready") timer = setTimeout(register, QUIET_MS);
}

const unsubscribe = engine.subscribe(waitForQuiet);
// Installing would take frames from a drag.
addEventListener("pointermove", ({ buttons }) => buttons && waitForQuiet(), { signal: waiting.signal });

async function register(): Promise<void> {
  unsubscribe();
  waiting.abort();
  try {
    await navigator.serviceWorker.register(siteAddress("service-worker.js"));
  } catch {
    // Plain HTTP, sandboxes and some private windows have no service workers. The site still works online.
  }
}
