/** How a ratio is reported, and how a gap in it is put on the one scale that findings are ranked by. */
export interface Unit {
  name: string;
  /** What a ratio is multiplied by to be in this unit. */
  scale: number;
  show(ratio: number): string;
  size(ratio: number, human: number): number;
}

/** About the length of a person's message. */
const TYPICAL_WORDS = 20;

export const PERCENT: Unit = {
  name: "percent",
  scale: 100,
  show: (share) => `${roundedFigure(100 * share)}%`,
  size: cohensH,
};

/** Sized by the chance of meeting one in a typical message, so that doubling a rare word counts for little. */
export const PER_THOUSAND_WORDS: Unit = {
  name: "per 1,000 words",
  scale: 1000,
  show: (rate) => roundedFigure(1000 * rate),
  size: (rate, human) => cohensH(-Math.expm1(-TYPICAL_WORDS * rate), -Math.expm1(-TYPICAL_WORDS * human)),
};

/** Sized by the log of the ratio: people's log message length has a standard deviation of about 1. */
export function amountOf(name: string, scale = 1, weight = 1): Unit {
  return {
    name,
    scale,
    show: (amount) => roundedFigure(scale * amount),
    // A ratio to zero counts as fifty-fold.
    size: (amount, human) => (amount === human ? 0 : weight * Math.min(4, Math.abs(Math.log(amount / human)))),
  };
}

/** Whole from 10 up, and with the digits that a smaller figure needs. */
export function roundedFigure(figure: number): string {
  const digits = figure >= 10 ? 0 : figure >= 0.1 ? 1 : 2;
  return String(Number(figure.toFixed(digits)));
}

function cohensH(first: number, second: number): number {
  return 2 * Math.abs(Math.asin(Math.sqrt(first)) - Math.asin(Math.sqrt(second)));
}
