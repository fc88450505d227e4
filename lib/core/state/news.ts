// What belay has repaired where nobody was watching. The next event whose messages are shown tells it once.
import { CANNOT_WRITE, unless } from '../system/errors.ts';
import { withTilde } from '../system/paths.ts';
import type { Places } from '../system/system.ts';
import { listSome } from '../text/shape.ts';
import { count } from '../text/units.ts';
import { folderOf } from './locate.ts';
import { recordOf, type News } from './store.ts';

export function leaveNews(places: Places, text: string): void {
  unless(CANNOT_WRITE, () => recordOf<News>({ places }, 'news').append({ text }));
}

export function takeNews(places: Places): string[] {
  const untold = recordOf<News>({ places }, 'news');
  if (!untold.exists()) return [];
  const news = untold.readLines();
  untold.remove();
  const copies = new Set(news.flatMap(({ copy }) => copy ?? []));
  const what = listSome([...new Set(news.flatMap(({ damaged }) => (damaged ? `"${damaged}"` : [])))]);
  const damage = `Set aside ${count(copies.size, 'damaged record')} in ${withTilde(folderOf(places, 'damaged'), places)}: ${what}.`;
  return [...(copies.size > 0 ? [damage] : []), ...news.flatMap(({ text }) => text ?? [])];
}
