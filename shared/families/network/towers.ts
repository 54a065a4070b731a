/** One language's part of a model, and the share of a text's words that it knows. */
export interface Candidate {
  lang: string;
  coverage: number;
}

/**
 * Picks the tower that the hint names, else the one that knows most of the text. A hint is overruled only when it is
 * plainly wrong, as a site's locale is for a visitor who writes in another script.
 */
export function pickTower<Tower extends { lang: string }, Read extends Candidate>(
  towers: Tower[],
  hint: string | undefined,
  read: (tower: Tower) => Read,
): Read {
  const hintedTower = towers.find(({ lang }) => lang === hint);
  const hinted = hintedTower && read(hintedTower);
  if (hinted && hinted.coverage >= 0.5) return hinted;
  const best = towers
    .map((tower) => (hinted && tower === hintedTower ? hinted : read(tower)))
    .reduce((a, b) => (b.coverage > a.coverage ? b : a));
  return hinted && best.coverage <= 2 * hinted.coverage ? hinted : best;
}
