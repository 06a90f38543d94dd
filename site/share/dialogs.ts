/** What the Share and Embed buttons fetch. */
import "./share.css";

export { ChartEmbedDialog } from "./embed-dialog";
export { FigureEmbedDialog } from "./figure-dialog";
export { ShareDialog } from "./share-dialog";
