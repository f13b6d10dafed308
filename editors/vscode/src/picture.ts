// Draws an overview's arrows as SVG. Each box is a link to the overview of its package.

import { type EdgeLabel, Graph, type GraphLabel, layout, type NodeLabel, type Point } from "@dagrejs/dagre";
import type { Arrow } from "./results";

/** Of a character in the boxes' monospaced font, whose size `page.css` sets. */
const CHARACTER_WIDTH = 7.8;
const BOX_HEIGHT = 28;
const PADDING = 20;
const ARROWHEAD = '<marker id="head" viewBox="0 0 8 8" refX="8" refY="4" markerWidth="8" markerHeight="8" orient="auto"><path d="M0 0L8 4L0 8z"/></marker>';

export function picture(arrows: Arrow[], escapeHtml: (text: string) => string): string {
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>().setGraph({ rankdir: "TB", nodesep: 24, ranksep: 36, marginx: 4, marginy: 4 });
  const paths = [...new Set(arrows.flatMap(({ user, used }) => [user, used]))];
  // The layout keeps its nodes in plain objects, where a folder named `constructor` would be at risk.
  const idOf = (path: string) => `p${paths.indexOf(path)}`;
  for (const path of paths) graph.setNode(idOf(path), { width: (path.length + 1) * CHARACTER_WIDTH + PADDING, height: BOX_HEIGHT });
  for (const { user, used } of arrows) graph.setEdge(idOf(user), idOf(used), {});
  layout(graph);

  const lines = arrows.map(({ user, used }) => {
    const course = curve(graph.edge(idOf(user), idOf(used)).points ?? []);
    return `<path class="arrow" marker-end="url(#head)" d="${course}"><title>${escapeHtml(`${user} uses ${used}`)}</title></path>`;
  });
  const boxes = paths.map((path) => {
    const { x = 0, y = 0, width, height } = graph.node(idOf(path));
    const folder = escapeHtml(`${path}/`);
    return `<a href="#" data-place="${folder}"><rect x="${x - width / 2}" y="${y - height / 2}" width="${width}" height="${height}" rx="4"/><text x="${x}" y="${y}">${folder}</text></a>`;
  });
  const { width, height } = graph.graph();
  return `<svg viewBox="0 0 ${width} ${height}" width="${width}">${ARROWHEAD}${lines.join("")}${boxes.join("")}</svg>`;
}

/** From the first point to the last, bending at each of those between. */
function curve(points: Point[]): string {
  const steps = points.map(({ x, y }, index) => {
    const next = points[index + 1];
    if (index === 0) return `M${x} ${y}`;
    return next ? `Q${x} ${y} ${(x + next.x) / 2} ${(y + next.y) / 2}` : `L${x} ${y}`;
  });
  return steps.join("");
}
