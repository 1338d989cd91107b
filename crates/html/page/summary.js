// The sortable table of ranges: by name, as a call tree, or for each rank.
import { resolveLongest } from "page/calls.js";
import { attend, byId, element, setText, swatch } from "page/dom.js";
import { keyOf } from "page/figures.js";
import { counted, displayName, duration, exact, number, visible } from "page/format.js";
import { lookOf } from "page/palette.js";
import { hasGrown, paced } from "page/state.js";

/**
 * @import { Search } from "page/search.js"
 * @import { Summary, SummaryRow, Table } from "page/types.js"
 * @typedef {{row: SummaryRow, key: string, matches: number, children: Entry[]}} Entry
 * @typedef {{title: string, kind: "text" | "count" | "time", value: (entry: Entry) => ?string | number}} Column
 */

const FIGURES = ["Count", "Total", "Self", "Mean", "Median", "p99", "Min", "Max"];
const [COUNT, TOTAL, MAX] = [0, 1, 7];
const ROWS_AT_A_TIME = 300;
/** A tree with more rows than this starts with only two levels open. */
const MOST_ROWS_UNFOLDED = 100;
/** How long a span must hold still, as it is dragged out, before it is summarised. */
const DRAG_DELAY_MS = 120;

/**
 * Marks, merged calls and ranges that never closed lack some figures.
 * @param {SummaryRow} row
 * @param {number} at
 */
function figureOf({ figures }, at) {
  const isKnown = (at === COUNT || figures[COUNT] > 0) && Number.isFinite(figures[at]);
  return isKnown ? figures[at] : null;
}

/** @type {Column[]} */
const COLUMNS = [
  { title: "Name", kind: "text", value: ({ row }) => displayName(row.name) },
  { title: "Domain", kind: "text", value: ({ row }) => row.domain && visible(row.domain) },
  { title: "Rank", kind: "count", value: ({ row }) => row.rank },
  { title: "Matches", kind: "count", value: ({ matches }) => matches },
  ...FIGURES.map((title, at) => ({
    title,
    kind: /** @type {Column["kind"]} */ (at === COUNT ? "count" : "time"),
    value: (/** @type {Entry} */ { row }) => figureOf(row, at),
  })),
];
const collator = new Intl.Collator("en", { numeric: true });

export class SummaryTable {
  /** @param {Search} search */
  constructor(search) {
    const { store } = search;
    this.search = search;
    this.store = store;
    /** @type {?Summary & {table: Table, isLimited: boolean}} */
    this.summary = null;
    this.loads = 0;
    this.sorting = { column: COLUMNS[COLUMNS.length - FIGURES.length + TOTAL], isDescending: true };
    this.mostShown = ROWS_AT_A_TIME;
    /** @type {Set<string>} The rows of a tree that the user has folded or unfolded. */
    this.toggled = new Set();

    const choices = [...byId("tables").querySelectorAll("input")];
    for (const choice of choices) choice.onchange = () => store.update({ table: /** @type {Table} */ (choice.value) });
    store.watch(["table", "outline"], () => {
      for (const choice of choices) choice.checked = choice.value === store.state.table;
      byId("by-rank").hidden = store.state.outline.processes.every(({ rank }) => rank === null);
    });
    byId("show-more").onclick = () => {
      this.mostShown += ROWS_AT_A_TIME;
      this.render();
    };
    store.watch(["table", "isLimited"], () => attend(this.load(0)));
    store.watch(
      ["span"],
      (before) => before.span !== store.state.span && store.state.isLimited && attend(this.load(DRAG_DELAY_MS)),
    );
    const loadAgain = paced(() => attend(this.load(0)));
    store.watch(["outline"], (before) => hasGrown(before.outline, store.state.outline) && loadAgain());
    store.watch(["found"], () => this.render());
  }

  /** @param {number} delayMs */
  async load(delayMs) {
    const turn = ++this.loads;
    await new Promise((done) => setTimeout(done, delayMs));
    if (turn !== this.loads) return;
    const { table, span, isLimited } = this.store.state;
    const summary = await this.store.source.summary(table, isLimited ? span : null);
    if (turn !== this.loads) return;
    this.summary = { ...summary, table, isLimited };
    const scope = isLimited && span ? `Ranges that touch ${exact(span[0])} to ${exact(span[1])}.` : "";
    const grouping = summary.rows.some((row) => row.isGrouped) ? "Similar names are grouped into one row." : "";
    const excess = summary.hasTooManyNames ? "There are too many names, so the later ones have no row." : "";
    setText("scope", [scope, grouping, excess].filter(Boolean).join(" "));
    this.render();
  }

  /**
   * The top rows, with their descendants. A search leaves those with matches, and their ancestors.
   * @param {NonNullable<SummaryTable["summary"]>} summary
   */
  entries({ rows, table, isLimited }) {
    const { found } = this.store.state;
    /** @type {Map<string, Entry>} */
    const matching = new Map();
    for (const { count, ...key } of found?.rows ?? []) {
      const rank = table === "ranks" ? key.rank : null;
      const row = { ...key, rank, depth: 0, isGrouped: false, figures: [], colors: [], longest: null };
      const entry = matching.get(keyOf(row)) ?? { row, key: keyOf(row), matches: 0, children: [] };
      entry.matches += count;
      matching.set(entry.key, entry);
    }
    /** @type {Entry[]} */
    const roots = [];
    /** @type {Entry[]} */
    const path = [];
    const unlisted = new Map(matching);
    for (const row of rows) {
      const parent = path[row.depth - 1];
      const entry = {
        row,
        key: (parent?.key ?? "") + keyOf(row),
        matches: matching.get(keyOf(row))?.matches ?? 0,
        children: [],
      };
      (parent?.children ?? roots).push(entry);
      path[row.depth] = entry;
      unlisted.delete(keyOf(row));
    }
    if (!found) return roots;
    /** @type {(entry: Entry) => boolean} */
    const prune = (entry) => (entry.children = entry.children.filter(prune)).length > 0 || entry.matches > 0;
    // Unclosed ranges have no figures, and a table may not list every name, but these are found too.
    return [...roots.filter(prune), ...(isLimited ? [] : unlisted.values())];
  }

  /**
   * @param {Entry} left
   * @param {Entry} right
   */
  compare(left, right) {
    const { column, isDescending } = this.sorting;
    const [a, b] = [column.value(left), column.value(right)];
    const order =
      column.kind === "text" ? collator.compare(String(a ?? ""), String(b ?? "")) : Number(a ?? -1) - Number(b ?? -1);
    return isDescending ? -order : order;
  }

  /** @param {Entry} entry */
  isUnfolded(entry) {
    const startsUnfolded =
      this.store.state.found || entry.row.depth === 0 || (this.summary?.rows.length ?? 0) <= MOST_ROWS_UNFOLDED;
    return Boolean(startsUnfolded) !== this.toggled.has(entry.key);
  }

  render() {
    const { summary } = this;
    if (!summary) return;
    /** @type {Entry[]} */
    const listed = [];
    const reversed = (/** @type {Entry[]} */ entries) =>
      entries.sort((left, right) => this.compare(left, right)).reverse();
    for (const pending = reversed(this.entries(summary)); pending.length > 0;) {
      const entry = /** @type {Entry} */ (pending.pop());
      listed.push(entry);
      if (this.isUnfolded(entry)) pending.push(...reversed(entry.children));
    }
    const { found } = this.store.state;
    /** @type {Record<string, boolean>} */
    const isOptionalShown = {
      Domain: listed.some(({ row }) => row.domain !== null),
      Rank: summary.table === "ranks",
      // A search for a payload or a thread finds only some of a row's calls.
      Matches:
        Boolean(found) &&
        summary.table !== "tree" &&
        !summary.isLimited &&
        listed.some(({ row, matches }) => matches !== row.figures[COUNT]),
    };
    const columns = COLUMNS.filter(({ title }) => isOptionalShown[title] ?? true);
    const greatest = summary.rows.reduce((most, { figures }) => Math.max(most, figures[TOTAL] ?? 0), 1);

    const focusedKey = document.activeElement instanceof HTMLElement && document.activeElement.dataset.key;
    byId("columns").replaceChildren(...columns.map((column) => this.heading(column)));
    byId("rows").replaceChildren(
      ...listed.slice(0, this.mostShown).map((entry) => this.line(entry, columns, greatest)),
    );
    for (const focusable of focusedKey ? byId("table").querySelectorAll("[data-key]") : []) {
      if (focusable instanceof HTMLElement && focusable.dataset.key === focusedKey)
        focusable.focus({ preventScroll: true });
    }

    const hidden = listed.length - this.mostShown;
    byId("show-more").hidden = hidden <= 0;
    byId("show-more").textContent = `Show more (${number(hidden)} left)`;
    const omitted =
      summary.omitted > 0 && !found ? `${counted(summary.omitted, "row")} with less total time are left out.` : "";
    setText("more", listed.length > 0 ? omitted : found ? "Nothing matches." : "No ranges.");
  }

  /** @param {Column} column */
  heading(column) {
    const { sorting } = this;
    const button = element("button", column.title);
    button.dataset.key = column.title;
    button.onclick = () => {
      const isDescending =
        column === sorting.column ? !sorting.isDescending : column.kind !== "text" && column.title !== "Rank";
      this.sorting = { column, isDescending };
      this.render();
    };
    const heading = element(`th.${column.kind}`, button);
    heading.ariaSort = column !== sorting.column ? null : sorting.isDescending ? "descending" : "ascending";
    return heading;
  }

  /**
   * @param {Entry} entry
   * @param {Column[]} columns
   * @param {number} greatest the total that fills a bar
   */
  line(entry, columns, greatest) {
    const { row, key } = entry;
    const cells = columns.map(({ title, kind, value }) => {
      const content = value(entry);
      const text =
        typeof content !== "number" ? (content ?? "") : kind === "time" ? duration(content) : number(content);
      const cell = element(`td.${kind}`, text);
      cell.dataset.title = title;
      if (kind === "time" && typeof content === "number") cell.title = `${number(content)} ns`;
      if (title === "Total") cell.style.setProperty("--share", `${(100 * Number(content)) / greatest}%`);
      return cell;
    });
    cells[0].prepend(
      swatch((row.colors.length > 0 ? row.colors : [null]).map((color) => lookOf(row.name, color).fill)),
    );
    if (row.isMark) cells[0].append(" ", element("span.note", "mark"));
    cells[0].style.setProperty("--depth", String(Math.min(row.depth, 16)));
    if (this.summary?.table === "tree") cells[0].prepend(this.twisty(entry));

    const line = element("tr", ...cells);
    line.tabIndex = 0;
    line.dataset.key = key;
    line.onclick = () => this.choose(row);
    line.onkeydown = (event) => {
      const sibling = { ArrowDown: line.nextElementSibling, ArrowUp: line.previousElementSibling }[event.key];
      if (sibling instanceof HTMLElement) sibling.focus();
      else if (event.target === line && (event.key === "Enter" || event.key === " ")) this.choose(row);
      else return;
      event.preventDefault();
    };
    return line;
  }

  /** @param {Entry} entry */
  twisty(entry) {
    if (entry.children.length === 0) return element("span.twisty");
    const button = element("button.twisty");
    button.ariaLabel = `Ranges inside ${displayName(entry.row.name)}`;
    button.ariaExpanded = String(this.isUnfolded(entry));
    button.dataset.key = `twisty ${entry.key}`;
    button.onclick = (event) => {
      event.stopPropagation();
      if (!this.toggled.delete(entry.key)) this.toggled.add(entry.key);
      this.render();
    };
    return button;
  }

  /**
   * Searches for a row's name, and goes to the call that gave its maximum.
   * @param {SummaryRow} row
   */
  choose({ name, longest, figures }) {
    const { store, timeline } = this.search;
    store.update({ query: name.trim() });
    if (longest) attend(timeline.select(resolveLongest(store.source, longest, figures[MAX], name), "zoom"));
    else this.search.step(true);
    byId("toolbar").scrollIntoView({ block: "nearest" });
  }
}
