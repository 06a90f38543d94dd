/** The workbench's state, with stand-ins for Python and for the browser's storage. */
import assert from "node:assert/strict";
import { test } from "node:test";
import type { DecisionRequest } from "../../site/engine/generated";
import { EngineError } from "../../site/engine/replies";
import type { Analysis } from "../../site/workbench/state/analysis";
import type { PythonEngine } from "../../site/workbench/state/python";
import { Session } from "../../site/workbench/state/session";
import type { Work } from "../../site/workbench/state/work";
import released from "../stored/autosaves-version-1.json";

class MemoryStorage {
  items = new Map<string, string>();
  isFull = false;
  get length() {
    return this.items.size;
  }
  key = (at: number) => [...this.items.keys()][at] ?? null;
  getItem = (key: string) => this.items.get(key) ?? null;
  removeItem = (key: string) => this.items.delete(key);
  setItem(key: string, text: string) {
    if (this.isFull) throw new DOMException("", "QuotaExceededError");
    this.items.set(key, text);
  }
}

type Arguments = { analysis: Analysis; choices: DecisionRequest[]; path: File };

const PYTHON: Record<string, (args: Arguments) => unknown> = {
  mount: async ({ path }) => ({ path: path.name, key: await path.text() }),
  look: () => ({
    preview: { columns: [{ name: "x" }], notes: [] },
    formula: "y ~ x",
    families: { died: "binomial" },
    id_column: null,
  }),
  analyse({ analysis }) {
    if (analysis.formula === "y ~") throw new EngineError("user", "The formula is unfinished.");
    return { ledger: { read: 9 } };
  },
  decide: ({ choices }) => choices,
  confirm: ({ analysis }) => analysis,
  export: () => new Blob(),
};

const engine = {
  call: async (name: string, args: Arguments) => PYTHON[name.replace("workbench.", "")]?.(args),
  onReset() {},
  status: { phase: "ready" },
} as unknown as PythonEngine;

function newTab(
  local: MemoryStorage,
  { tab = new MemoryStorage(), deployment = "/a/", askToPersist = () => {} } = {},
) {
  const storages = { local: () => local as unknown as Storage, tab: () => tab as unknown as Storage };
  return new Session(engine, { ...storages, deployment, isOfflineFile: false, askToPersist });
}

function until(session: Session, holds: () => unknown): Promise<Work> {
  return new Promise((resolve) => {
    const check = () => holds() && resolve(session.work as Work);
    session.subscribe(check);
    check();
  });
}

const fitted = (session: Session) =>
  until(session, () => !session.opener.name && session.work?.isCurrent && !session.work.isFitting);

async function opened(session: Session, content = "first"): Promise<Session> {
  session.opener.open([new File([content], `${content}.csv`)]);
  await fitted(session);
  return session;
}

async function exclude(session: Session, row: number): Promise<Work> {
  await session.work?.decide([{ action: "exclude", rows: [row], reason: "Checked" }]);
  return fitted(session);
}

const rows = ({ work }: Session) => work?.analysis.decisions.flatMap((decision) => decision.rows ?? []);

test("undo and redo are autosaved, and a reload finds the work and its file", async () => {
  const [local, tab] = [new MemoryStorage(), new MemoryStorage()];
  const session = await opened(newTab(local, { tab }));
  await exclude(session, 1);
  await exclude(session, 2);
  for (const direction of ["undo", "undo", "redo"] as const) session.travel(direction);
  await until(session, () => session.work?.copy === "tab");
  const reloaded = newTab(local, { tab });
  await reloaded.restore();
  assert.equal(await (await fitted(reloaded)).file.text(), "first");
  assert.deepEqual(rows(reloaded), [1]);
});

test("an edit that cannot be fitted is taken back, in storage too", async () => {
  const session = await opened(newTab(new MemoryStorage()));
  session.fit("y ~");
  const work = await fitted(session);
  assert.deepEqual([work.history.canUndo, session.store.list()[0]?.analysis.formula], [false, "y ~ x"]);
});

test("a tab that has not heard of another's decision keeps both, and undoes only its own", async () => {
  const local = new MemoryStorage();
  const first = await opened(newTab(local));
  const second = await opened(newTab(local));
  await exclude(first, 1);
  await exclude(second, 2);
  first.storageChanged();
  assert.deepEqual(
    [rows(first), rows(second)],
    [
      [1, 2],
      [1, 2],
    ],
  );
  first.travel("undo");
  second.storageChanged();
  assert.deepEqual([rows(first), rows(second)], [[2], [2]]);
});

test("erasing one deployment's work leaves another's, and a released autosave", async () => {
  const local = new MemoryStorage();
  local.setItem("leverline.workbench.1-1", JSON.stringify(released["flats.csv"]));
  const [here, there] = [await opened(newTab(local)), await opened(newTab(local, { deployment: "/a/b/" }))];
  await exclude(here, 1);
  await exclude(there, 2);
  await here.erase();
  const listed = ({ store }: Session) =>
    store
      .list()
      .map(({ fileName }) => fileName)
      .sort();
  assert.deepEqual([listed(here), listed(there)], [["flats.csv"], ["first.csv", "flats.csv"]]);
  assert.deepEqual(here.store.list()[0]?.analysis, released["flats.csv"].analysis);
});

test("decisions that storage refuses outlast opening another file", async () => {
  const local = new MemoryStorage();
  local.isFull = true;
  const session = await opened(newTab(local));
  await exclude(session, 1);
  await opened(await opened(session, "second"));
  assert.deepEqual([rows(session), session.notices.all.has("storage")], [[1], true]);
});

test("the first decision asks for persistence, and counts as unexported until it is exported", async (t) => {
  const askToPersist = t.mock.fn(() => {});
  const session = await opened(newTab(new MemoryStorage(), { askToPersist }));
  assert.equal(askToPersist.mock.callCount(), 0);
  const work = await exclude(session, 1);
  assert.deepEqual([askToPersist.mock.callCount(), session.store.current?.isExported], [1, false]);
  await work.export("analysis", "");
  assert.equal(session.store.current?.isExported, true);
});

test("the family follows the outcome, unless another was chosen for that outcome", async () => {
  const session = await opened(newTab(new MemoryStorage()));
  const familyOf = (formula: string) => {
    session.fit(formula);
    return session.work?.analysis.family;
  };
  assert.equal(familyOf("died ~ x"), "binomial");
  assert.equal(familyOf("died ~ x | firm"), undefined);
  assert.equal(familyOf("died ~ `a|b`"), "binomial");
  session.work?.edit({ family: undefined });
  assert.equal(familyOf("died ~ x + z"), undefined);
  assert.equal(familyOf("cbind(yes, no) ~ x"), "binomial");
  assert.equal(familyOf("constructor ~ x"), undefined);
});
