import { recordOf } from '../state/store.ts';
import { Problem } from '../system/errors.ts';
import { readText } from '../system/files.ts';
import type { Places } from '../system/system.ts';
import { combineLayers, CONFIG_LIMIT, parseLayer, type Layer } from './parse.ts';
import type { Config } from './schema.ts';

export interface Personal {
  layer: Layer;
  config: Config;
  /** Set when the file has a mistake, and its last good copy is in force. */
  mistake?: string;
}

let parsed: { text: string; personal: Personal } | undefined;

/** A typing mistake must neither switch the guards off nor stop the agent, so the last good copy stands in. */
export function loadPersonal(places: Places): Personal {
  try {
    return parsePersonal(readText(places.personalConfig, CONFIG_LIMIT) ?? '', places);
  } catch (error) {
    const kept = keptCopy(places).read();
    if (!kept || !(error instanceof Problem)) throw error;
    return { ...parsePersonal(kept.text, places), mistake: error.message };
  }
}

export function keepPersonalCopy(places: Places): void {
  loadPersonal(places);
  keptCopy(places).write({ text: parsed?.text ?? '' });
}

function parsePersonal(text: string, places: Places): Personal {
  if (parsed?.text !== text) {
    const layer = parseLayer(text, places.personalConfig, 'personal');
    parsed = { text, personal: { layer, config: combineLayers([layer]) } };
  }
  return parsed.personal;
}

function keptCopy(places: Places) {
  return recordOf<{ text: string }>({ places }, 'personal');
}
