import { Problem } from '../system/errors.ts';
import type { System } from '../system/system.ts';

/** Anything that survives JSON, so null stands for "none". */
export type Answer = string | number | boolean | object | null;
export type Answers = [question: string, answer: Answer][];

/** The only way in which the clock, the environment, files and git reach a decision. */
export interface Facts {
  /**
   * `question` names what is asked, with its subject: `exists /a/b`. `find` runs once per question, and never in a
   * replay. Both question and answer are journaled, so neither may hold a file's text.
   */
  ask<A extends Answer>(question: string, find: (system: System) => A): A;
  /** For a question whose answer is nearly always `usual`. Only another answer is recorded. */
  askIfUnusual<A extends Answer>(question: string, usual: A, find: (system: System) => A): A;
  /** Marks what `look` finds as true only of the tree at this moment. For a past call, a guess stands in. */
  ofTree<A>(guesses: Record<Guess, A>, look: () => A): A;
}

/** That the tree had nothing to lose, or that it had. */
export type Guess = 'best' | 'worst';

/** A recorded event lacks something that the decision needs. Code that fails open must let this through. */
export class Unreplayable extends Problem {}

export function recordFacts(system: System): Facts & { answers: () => Answers } {
  const known = new Map<string, Answer>();
  return {
    ask<A extends Answer>(question: string, find: (system: System) => A) {
      if (!known.has(question)) known.set(question, find(system));
      return known.get(question) as A;
    },
    askIfUnusual<A extends Answer>(question: string, usual: A, find: (system: System) => A) {
      const answer = known.has(question) ? (known.get(question) as A) : find(system);
      if (answer !== usual) known.set(question, answer);
      return answer;
    },
    ofTree: (_, look) => look(),
    answers: () => [...known],
  };
}

export function replayFacts(answers: Answers): Facts {
  const known = new Map(answers);
  return {
    ask<A extends Answer>(question: string) {
      if (!known.has(question)) throw new Unreplayable(`the fact "${question}" was not recorded`);
      return known.get(question) as A;
    },
    askIfUnusual: <A extends Answer>(question: string, usual: A) =>
      known.has(question) ? (known.get(question) as A) : usual,
    ofTree: (_, look) => look(),
  };
}

/** For a call of long ago. What seldom changes, such as a link or a venv, is taken from today's disk. */
export function guessFacts(system: System, guess: Guess): Facts {
  return { ...recordFacts(system), ofTree: (guesses) => guesses[guess] };
}
