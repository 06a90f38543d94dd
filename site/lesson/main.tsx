import "../styles/page.css";
import { hydrate } from "preact";
import { engine } from "../engine/client";
import { readPageData } from "../ui/page-data";
import { startArticle } from "./article";
import { Opening, type OpeningProps } from "./opening";

hydrate(<Opening {...readPageData<OpeningProps>()} />, document.getElementById("opening") as HTMLElement);
engine.start("scene");
startArticle();
