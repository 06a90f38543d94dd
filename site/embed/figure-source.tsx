/** A figure of the lesson, from what the build worked out for it. */
import { FIGURES } from "../lesson/figures";
import { siteAddress } from "../location/addresses";
import type { Source } from "./embed";
import { fetched, missingSource } from "./sources";
import { WayOut } from "./way-out";

export const figureFile = (id: string): string => `figures/${id}.json`;

export function figureSource(id: string): Source {
  const entry = Object.hasOwn(FIGURES, id) && FIGURES[id];
  if (!entry)
    return missingSource(`There is no figure “${id}”. Choose from ${Object.keys(FIGURES).join(", ")}.`);
  return {
    key: `figure ${id}`,
    needsPython: true,
    async load() {
      const [{ Figure }, file] = await Promise.all([entry.load(), fetched(siteAddress(figureFile(id)))]);
      return (
        <>
          <Figure start={JSON.parse(await file.text())} />
          <WayOut fragment={`figure-${id}`} offersFiles />
        </>
      );
    },
  };
}
