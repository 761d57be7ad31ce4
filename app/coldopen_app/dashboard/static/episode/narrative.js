// How much of the episode is story, and its narrative arc beside that of a typical story.

import { h, svg } from "../lib/dom.js";
import { percent, sum } from "../lib/format.js";
import { figure } from "../parts/panels.js";

const PARTS = {
  staging: "Staging",
  plot_progression: "Plot progression",
  cognitive_tension: "Cognitive tension",
};
const DICTIONARIES = { open: "open word lists", own: "your dictionary" };
const REACH = 1.9; // Of five values, none lies further than 1.8 deviations from their mean.

const signed = (score) => String(Math.round(score)).replace("-", "−");

function standardised(values) {
  const mean = sum(values) / values.length;
  const spread = Math.sqrt(sum(values.map((value) => (value - mean) ** 2)) / (values.length - 1));
  return values.map((value) => (spread > 1e-9 ? (value - mean) / spread : 0));
}

function curve(name, { score, rates, reference }) {
  const points = (values) => values.map((value, index) => `${index + 0.5} ${-value}`);
  const own = points(standardised(rates));
  return h(
    "figure.curve",
    h("figcaption", h("h3", name), h("span.muted", `Fit ${signed(score)}`)),
    svg(
      "svg",
      {
        viewBox: `0 ${-REACH} ${rates.length} ${2 * REACH}`,
        preserveAspectRatio: "none",
        "aria-hidden": "true",
      },
      svg("path.typical", { d: `M${points(reference).join("L")}` }),
      svg("path", { d: `M${own.join("L")}` }),
      svg("path.points", { d: own.map((point) => `M${point}h0.001`).join("") }),
    ),
    h(
      "ol",
      { "aria-label": "Share of the words in each fifth" },
      rates.map((rate) => h("li", `${rate.toFixed(1)}%`)),
    ),
  );
}

export const narrative = ({ narrativity, arc }) =>
  h(
    "section",
    { "aria-label": "Narrative" },
    h(
      ".narrative",
      h(
        ".figures",
        figure("Narrativity", percent(narrativity), "of sentences tell a story, ads aside"),
        arc && figure("Arc score", signed(arc.score), "100 is a typical story, −100 its reverse"),
      ),
      arc
        ? h(
            ".stack.tight",
            h(
              ".curves",
              Object.entries(PARTS).map(([part, name]) => curve(name, arc[part])),
            ),
            h(
              "small.muted",
              `Solid: the share of such words in each fifth of this episode. Dashed: a typical story. Counted with ${DICTIONARIES[arc.dictionary]}.`,
            ),
          )
        : h("p.muted", "The narrative arc needs at least 100 words of English."),
    ),
  );
