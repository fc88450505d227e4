import { readTextAsSaved, versionOf } from '../../core/system/files.ts';
import { replaceIfUnchanged } from '../../core/system/write-whole.ts';
import { MEGABYTE } from '../../core/text/units.ts';

/** A larger file is generated or is data. */
export const SOURCE_LIMIT = MEGABYTE;

/** What a file held before the agent changed it: null for a new file, undefined when nobody knows. */
export type Original = string | null | undefined;

/** A file as it was read, and the only way in which belay writes one back. */
export class SourceFile {
  readonly path: string;
  readonly original: () => Promise<Original>;
  readonly layoutOnly: boolean;
  text: string;
  version: string;
  rewritten = false;

  constructor(path: string, original: () => Promise<Original>, layoutOnly = false) {
    let known: Promise<Original> | undefined;
    this.path = path;
    this.layoutOnly = layoutOnly;
    this.original = () => (known ??= original());
    this.version = versionOf(path);
    this.text = readTextAsSaved(path, SOURCE_LIMIT) ?? '';
  }

  /** Whether someone else has written to it since it was read. */
  get overtaken(): boolean {
    return versionOf(this.path) !== this.version;
  }

  rewrite(text: string): void {
    if (text === this.text || this.overtaken) return;
    if (replaceIfUnchanged(this.path, this.text, text)) this.reread();
    else this.version = 'overtaken';
  }

  /** For after a tool that writes the file itself. */
  reread(): void {
    const before = this.text;
    this.version = versionOf(this.path);
    this.text = readTextAsSaved(this.path) ?? '';
    this.rewritten ||= this.text !== before;
  }
}
