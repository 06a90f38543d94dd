/** What the build supplies to the code that it bundles. */

declare const RUNTIME: import("./protocol").Manifest;

/** True in leverline-offline.html. */
declare const IS_OFFLINE_FILE: boolean;

/** In embed.js: the text of all the CSS that the script imports, for its shadow roots. */
declare const BUNDLED_STYLES: string;

/** The `deferred` that the page's `prerender` returned. Import it dynamically. */
declare module "deferred-data" {
  const data: unknown;
  export default data;
}

declare module "*.css";

declare module "*.md" {
  const text: string;
  export default text;
}

declare module "*.py" {
  const text: string;
  export default text;
}
