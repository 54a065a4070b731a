export const STYLE = `
:root { color-scheme: light dark; --ink: #1c2128; --faint: #59636e; --rule: #d8dee4; --paper: #fff; --blue: 9 105 218; --red: 207 34 46 }
@media (prefers-color-scheme: dark) {
  :root { --ink: #e6edf3; --faint: #9ba6b2; --rule: #343b44; --paper: #10141a; --blue: 68 147 248; --red: 248 81 73 }
}
* { box-sizing: border-box; print-color-adjust: exact }
body { max-width: 70rem; margin: 0 auto; padding: 1.5rem 1rem 4rem; font: 15px/1.5 system-ui, sans-serif; color: var(--ink); background: var(--paper) }
h1, p { overflow-wrap: anywhere }
h1 { margin-bottom: .25rem; font-size: 1.6rem }
h2 { margin: 2.25rem 0 .5rem; font-size: 1.15rem }
p { margin: .25rem 0 .75rem }
.note, dt, figcaption { color: var(--faint); font-size: .875rem }
dl, .beside { display: flex; flex-wrap: wrap; gap: .5rem 2.5rem }
.beside > section { flex: 1 1 22rem; min-width: 0 }
dd { margin: 0; font-size: 1.35rem; font-variant-numeric: tabular-nums }

.scroll { overflow-x: auto }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .7rem; border-bottom: 1px solid var(--rule); text-align: right; white-space: nowrap }
thead th { color: var(--faint); font-size: .875rem; font-weight: 500 }
th:first-child { padding-left: 0; text-align: left }
tbody th { font-weight: 600 }
.confusion td { min-width: 5rem; padding: .8rem; background: rgb(var(--red) / calc(.5 * var(--shade))); text-align: center }
.confusion td.right { background: rgb(var(--blue) / calc(.5 * var(--shade))) }
.confusion thead th + th { text-align: center }

.charts { display: flex; flex-wrap: wrap; gap: 1rem }
figure { width: 22rem; max-width: 100%; margin: 0; break-inside: avoid }
svg text { fill: var(--faint); font-size: 11px; text-anchor: middle; dominant-baseline: middle }
svg text.end { text-anchor: end }
.grid { stroke: var(--rule) }
.ideal { stroke: var(--faint); stroke-dasharray: 4 4 }
polyline { fill: none; stroke: rgb(var(--blue)); stroke-width: 1.5 }
circle { fill: rgb(var(--blue) / .8) }

article { padding: .75rem 0; border-top: 1px solid var(--rule) }
.heat { display: grid; grid-template-columns: 3.6rem minmax(0, 1fr); gap: 2px .6rem; max-height: 22rem; overflow-y: auto }
.weight { padding: .15rem .4rem; background: rgb(var(--red) / calc(.5 * var(--shade))); font-size: .8rem; text-align: right }
.sentence { overflow-wrap: anywhere; overflow: clip; unicode-bidi: plaintext }
.sentence span { background: rgb(var(--blue) / calc(.5 * var(--shade))) }
`;
