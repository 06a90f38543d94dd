/** The runtime's files inside the offline file, where they follow the page so that it draws first. */

export async function documentParsed(): Promise<void> {
  if (document.readyState !== "loading") return;
  await new Promise((resolve) => document.addEventListener("DOMContentLoaded", resolve));
}

export async function embeddedAsset(file: string): Promise<Response> {
  await documentParsed();
  const base64 = document.querySelector(`script[data-asset="${file}"]`)?.textContent;
  return fetch(`data:application/octet-stream;base64,${base64}`);
}
