import "../styles/page.css";
import "../chart/chart.css";
import "./styles/layout.css";
import "./styles/welcome.css";
import "./styles/status.css";
import "./styles/setup.css";
import "./styles/results.css";
import "./styles/tables.css";
import "./styles/inspector.css";
import "./styles/views.css";
import { hydrate } from "preact";
import { engine } from "../engine/client";
import { readPageData } from "../ui/page-data";
import { listen } from "./listening";
import { Page } from "./page";
import type { Catalogue } from "./state/answers";
import { desk } from "./state/desk";
import { savedInThisTab } from "./state/storage";

engine.start("workbench");
hydrate(<Page catalogue={readPageData<Catalogue>()} />, document.getElementById("workbench") as HTMLElement);
listen();

const chosenEarly = [...(document.querySelector<HTMLInputElement>("[data-open]")?.files ?? [])];
const saved = savedInThisTab();
if (chosenEarly.length) desk.open(chosenEarly);
else if (saved) desk.resume(saved);
else engine.call("workbench.warm_up").catch(() => {});
