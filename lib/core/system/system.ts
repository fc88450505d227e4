import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { clientPlaces } from '../host/places.ts';

export type Env = Readonly<Record<string, string | undefined>>;

export interface Places {
  home: string;
  /** The client's configuration folder. */
  client: string;
  program: string;
  settings: string;
  plugin: string;
  clientTemp: string;
  personalConfig: string;
  commandLink: string;
  state: string;
}

/** The world outside, handed to code so that it runs alike in a one-shot process and in the worker. */
export interface System {
  env: Env;
  places: Places;
  now: () => number;
  /** Fires when nobody waits for the answer any more. */
  signal: AbortSignal;
}

export function createSystem(env: Env, signal = new AbortController().signal, now = Date.now): System {
  return { env: { ...env, PATH: pathWithNode(env.PATH) }, places: placesOf(env), now, signal };
}

function placesOf(env: Env): Places {
  const home = resolve(env.HOME || homedir());
  const ofClient = clientPlaces(env, home);
  const { client } = ofClient;
  return {
    home,
    ...ofClient,
    program: join(client, 'hooks', 'belay'),
    personalConfig: join(client, 'belay.toml'),
    commandLink: join(home, '.local', 'bin', 'belay'),
    state: resolve(env.XDG_STATE_HOME || join(home, '.local', 'state'), 'belay'),
  };
}

// Under cron PATH has no Node, which husky and `npm test` need as much as we do.
function pathWithNode(path = '/usr/bin:/bin'): string {
  const nodeFolder = dirname(process.execPath);
  return path.split(delimiter).includes(nodeFolder) ? path : `${path}${delimiter}${nodeFolder}`;
}
