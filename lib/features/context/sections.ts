import { fitLines } from '../../core/text/shape.ts';

export interface Section {
  title: string;
  body: string;
  /** Where the agent finds what a cut leaves out: "in QUEUE.md". */
  rest: string;
}

/** `share` is a weight: the part of the room that the section can count on. */
export type SharedSection = Section & { share: number };

/** Fits the sections into `room` characters. What short sections leave of their share goes to the long ones. */
export function layOut(sections: SharedSection[], room: number): string {
  const whole = ({ title, body }: Section) => `## ${title}\n${body}`;
  const need = (section: SharedSection) => whole(section).length / section.share;
  const fitted = new Map<Section, string>();
  let roomLeft = room - '\n\n'.length * sections.length;
  let sharesLeft = sections.reduce((sum, { share }) => sum + share, 0);
  for (const section of sections.toSorted((a, b) => need(a) - need(b))) {
    const limit = Math.floor((roomLeft * section.share) / sharesLeft);
    const text = fitLines(whole(section), limit, () => `(Cut here. The rest is ${section.rest}.)`);
    fitted.set(section, text);
    roomLeft -= text.length;
    sharesLeft -= section.share;
  }
  return sections.map((section) => fitted.get(section)).join('\n\n');
}
