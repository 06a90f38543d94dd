import { render } from "preact-render-to-string";
import type { Call } from "../engine/client";
import { Masthead } from "../ui/masthead";
import { PageData } from "../ui/page-data";
import { Page } from "./page";
import type { Catalogue } from "./state/answers";

export async function prerender(call: Call) {
  const catalogue = await call<Catalogue>("workbench.catalogue");
  return {
    title: "Leverline workbench: find the rows that control your regression",
    description:
      "Open your own data, find the influential rows and record your decisions. Nothing is uploaded.",
    body: render(
      <>
        <Masthead page="workbench" />
        <noscript>
          <p class="problem">
            The workbench needs JavaScript, since it works on your data inside this browser.
          </p>
        </noscript>
        <div id="workbench">
          <Page catalogue={catalogue} />
        </div>
        <PageData data={catalogue} />
      </>,
    ),
  };
}
