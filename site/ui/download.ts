/** Hands the visitor a file made in the page. */
export function download(content: Blob, fileName: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = fileName;
  link.click();
  // Safari starts reading only after the click has returned.
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
