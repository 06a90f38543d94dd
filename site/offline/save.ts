import { siteAddress } from "../location/addresses";
import { documentParsed } from "../location/embedded";
import { download } from "../ui/download";

declare global {
  interface Window {
    /** In the offline file: its HTML up to the assets. */
    offlineShell: string;
  }
}

export const OFFLINE_FILE = "leverline-offline.html";
const OPENS_ON = /<meta name="opens-on" content="[^"]*">/;

async function thisFile(): Promise<string> {
  await documentParsed();
  const assets = [...document.querySelectorAll("script[data-asset]")].map((asset) => asset.outerHTML);
  const end = window.offlineShell.lastIndexOf("</body>");
  return `<!doctype html>\n${window.offlineShell.slice(0, end)}${assets.join("")}</body></html>`;
}

async function sitesFile(): Promise<string> {
  const html = await fetch(siteAddress(OFFLINE_FILE))
    .then((response) => response.text())
    .catch(() => "");
  if (!OPENS_ON.test(html))
    throw new Error("The offline file could not be downloaded. Check your connection.");
  return html;
}

/**
 * Saves the whole product as one file. Given a share link's fragment, the file opens on that chart.
 * Rejects with a message for the visitor.
 */
export async function saveOfflineCopy(fragment = ""): Promise<void> {
  const html = await (IS_OFFLINE_FILE ? thisFile() : sitesFile());
  const content = fragment.replace(/^#/, "").replace(/[&"<>]/g, (mark) => `&#${mark.charCodeAt(0)};`);
  const marked = html.replace(OPENS_ON, () => `<meta name="opens-on" content="${content}">`);
  download(new Blob([marked], { type: "text/html" }), fragment ? "leverline-chart.html" : OFFLINE_FILE);
}
