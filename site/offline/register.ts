/** Installs the service worker once the page has all it needs, since that downloads the rest of the site. */

import { engine } from "../engine/client";
import { siteAddress } from "../location/addresses";

const QUIET_MS = 3000;
let timer: ReturnType<typeof setTimeout> | undefined;

const unsubscribe = engine.subscribe(({ phase }) => {
  clearTimeout(timer);
  if (phase === "ready") timer = setTimeout(register, QUIET_MS);
});

async function register(): Promise<void> {
  unsubscribe();
  try {
    await navigator.serviceWorker.register(siteAddress("service-worker.js"));
  } catch {
    // Plain HTTP, sandboxes and some private windows have no service workers. The site still works online.
  }
}
