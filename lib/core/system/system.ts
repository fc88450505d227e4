import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import type { Client } from '../host/client.ts';
import { clientWithId, DEFAULT_CLIENT } from '../host/clients.ts';

export type Env = Readonly<Record<string, string | undefined>>;

export interface Places {
  home: string;
  /** `~/.claude`, which holds belay's program, configuration and contexts for every client. */
  base: string;
  program: string;
  clientTemp: string;
  personalConfig: string;
  commandLink: string;
  state: string;
}

/** The world outside, handed to code so that it runs alike in a one-shot process and in the worker. */
export interface System {
  env: Env;
  /** The one that sent the event. */
  client: Client;
  places: Places;
  now: () => number;
  /** Fires when nobody waits for the answer any more. */
  signal: AbortSignal;
  /** This process stays for later events, so work after a reply is done at once and may prepare for them. */
  isWorker?: true;
}

export function createSystem(env: Env, signal = new AbortController().signal, now = Date.now): System {
  const client = clientWithId(env.BELAY_CLIENT);
  return { env: { ...env, PATH: pathWithNode(env.PATH) }, client, places: placesOf(env, client), now, signal };
}

function placesOf(env: Env, client: Client): Places {
  const home = resolve(env.HOME || homedir());
  const base = DEFAULT_CLIENT.environment.folder(env, home);
  return {
    home,
    base,
    clientTemp: client.environment.temp(env),
    program: join(base, 'hooks', 'belay'),
    personalConfig: join(base, 'belay.toml'),
    commandLink: join(home, '.local', 'bin', 'belay'),
    state: resolve(env.XDG_STATE_HOME || join(home, '.local', 'state'), 'belay'),
  };
}

// Under cron PATH has no Node, which husky and `npm test` need as much as we do.
function pathWithNode(path = '/usr/bin:/bin'): string {
  const nodeFolder = dirname(process.execPath);
  return path.split(delimiter).includes(nodeFolder) ? path : `${path}${delimiter}${nodeFolder}`;
}
