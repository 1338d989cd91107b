// The sortable table of ranges by name.
import { byId, element, swatch } from "page/dom.js";
import { counted, displayName, duration, number, visible } from "page/format.js";

/**
 * @import { Report, Style } from "page/model.js"
 * @typedef {{name: string, domain: string, fill: string, keys: (string | number)[]}} Entry
 */

const COLUMNS = ["Name", "Domain", "Count", "Total", "Self", "Mean", "Median", "p99", "Min", "Max"];
const [COUNT_COLUMN, TOTAL_COLUMN] = [2, 3];
const MOST_SHOWN = 300;

export class Summary {
  /**
   * @param {Report} report
   * @param {Style[]} styles
   * @param {(entry: Entry) => void} choose
   */
  constructor(report, styles, choose) {
    const fills = new Map(styles.map(({ name, fill }) => [name, fill]));
    /** @type {Entry[]} */
    this.entries = report.summary.map((row) => {
      const [name, domain] = [displayName(row.name), visible(row.domain ?? "")];
      return { name, domain, fill: fills.get(name) ?? "", keys: [name, domain, ...row.figures] };
    });
    this.greatestTotal = Math.max(1, ...this.entries.map(({ keys }) => Number(keys[TOTAL_COLUMN])));
    this.choose = choose;
    this.query = "";
    this.column = TOTAL_COLUMN;
    this.isDescending = true;
    this.headings = COLUMNS.map((title, column) => {
      const heading = element("th", element("button", title));
      heading.onclick = () => {
        this.isDescending = column === this.column ? !this.isDescending : column >= COUNT_COLUMN;
        this.column = column;
        this.render();
      };
      return heading;
    });
    byId("columns").append(...this.headings);
    this.render();
  }

  /** @param {string} query in lower case */
  filter(query) {
    this.query = query;
    this.render();
  }

  render() {
    const { column, isDescending } = this;
    for (const [at, heading] of this.headings.entries()) {
      heading.ariaSort = at !== column ? null : isDescending ? "descending" : "ascending";
    }
    const collator = new Intl.Collator("en", { numeric: true });
    const entries = this.entries.filter(({ name }) => name.toLowerCase().includes(this.query));
    entries.sort((left, right) => {
      const [a, b] = [left.keys[column], right.keys[column]];
      const order = column < COUNT_COLUMN ? collator.compare(String(a), String(b)) : Number(a) - Number(b);
      return isDescending ? -order : order;
    });
    byId("rows").replaceChildren(...entries.slice(0, MOST_SHOWN).map((entry) => this.line(entry)));
    const hidden = entries.length - MOST_SHOWN;
    byId("more").hidden = hidden <= 0 && entries.length > 0;
    byId("more").textContent = hidden > 0 ? `Sort or search to see ${counted(hidden, "more name")}.` : "No ranges.";
  }

  /** @param {Entry} entry */
  line(entry) {
    const cells = entry.keys.map((key, column) => {
      const text = typeof key === "string" ? key : column === COUNT_COLUMN ? number(key) : duration(key);
      const cell = element("td", text);
      cell.title = typeof key === "string" || column === COUNT_COLUMN ? text : `${number(key)} ns`;
      return cell;
    });
    cells[0].prepend(swatch(entry.fill));
    cells[TOTAL_COLUMN].className = "total";
    cells[TOTAL_COLUMN].style.setProperty("--share", `${(100 * Number(entry.keys[TOTAL_COLUMN])) / this.greatestTotal}%`);
    const line = element("tr", ...cells);
    line.tabIndex = 0;
    line.onclick = () => this.choose(entry);
    line.onkeydown = ({ key }) => key !== "Enter" || this.choose(entry);
    return line;
  }
}
