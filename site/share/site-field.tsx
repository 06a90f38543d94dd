/** Where links and snippets point. A copy that only this computer can reach has to ask. */
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { siteAddress } from "../location/addresses";

const LOOPBACK = /^(.*\.)?localhost$|^127(\.\d+){3}$|^0\.0\.0\.0$|^\[::1\]$/;

/** Kept from one dialog to the next. */
let lastTyped = "";

/** The folder that holds the site, from the address of any of its pages. "" if this is no such address. */
function siteFolder(typed: string): string {
  try {
    const { protocol, origin, pathname } = new URL(typed.includes("://") ? typed : `https://${typed}`);
    const folder = pathname.replace(/[^/]*\.(html|js)$/, "").replace(/\/$/, "");
    return /^https?:$/.test(protocol) && !/\s/.test(typed) ? `${origin}${folder}/` : "";
  } catch {
    return "";
  }
}

/** `site` is "" in the offline file until one is typed. `warning` says what that, or loopback, leads to. */
export function useSite(warning: string): { site: string; field: ComponentChildren } {
  const [typed, setTyped] = useState(lastTyped);
  lastTyped = typed;
  const own = IS_OFFLINE_FILE ? "" : siteAddress("");
  if (own && !LOOPBACK.test(location.hostname)) return { site: own, field: null };
  const given = siteFolder(typed.trim());
  const field = (
    <div class="share-stack">
      {!given && (
        <p class="problem">
          {typed.trim() ? "That is not a web address." : "This copy of Leverline is not on the web."}{" "}
          {warning}
        </p>
      )}
      <label class="share-stack">
        <span class="row-title">Address of a public copy of Leverline</span>
        <input
          type="url"
          value={typed}
          placeholder="https://"
          spellcheck={false}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </label>
    </div>
  );
  return { site: given || own, field };
}
