import { fitMarkdown } from '../../core/text/fences.ts';

export interface Section {
  title: string;
  body: string;
  /** Where the agent finds what a cut leaves out: "in QUEUE.md". */
  rest: string;
  /** Shortens a body whose start is not what matters most. */
  cut?: (body: string, limit: number, whereRest: string) => string;
}

/** `share` is a weight: the part of the room that the section can count on. */
export type SharedSection = Section & { share: number };

/** Fits the sections into `room` characters. What short sections leave of their share goes to the long ones. */
export function layOut(sections: SharedSection[], room: number): string {
  const need = (section: SharedSection) => whole(section).length / section.share;
  const fitted = new Map<Section, string>();
  let roomLeft = room - '\n\n'.length * sections.length;
  let sharesLeft = sections.reduce((sum, { share }) => sum + share, 0);
  for (const section of sections.toSorted((a, b) => need(a) - need(b))) {
    const limit = Math.floor((roomLeft * section.share) / sharesLeft);
    const text = fit(section, limit);
    fitted.set(section, text);
    roomLeft -= text.length;
    sharesLeft -= section.share;
  }
  return sections.map((section) => fitted.get(section)).join('\n\n');
}

function fit(section: Section, limit: number): string {
  const { body, rest, cut } = section;
  const excess = whole(section).length - limit;
  const shortened =
    cut && excess > 0 ? cut(body, body.length - excess, `(Cut by section. The rest is ${rest}.)`) : body;
  return fitMarkdown(whole({ ...section, body: shortened }), limit, () => `(Cut here. The rest is ${rest}.)`);
}

function whole({ title, body }: Section): string {
  return `## ${title}\n${body}`;
}
