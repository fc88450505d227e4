import { connect } from 'node:net';

const PATIENCE_MS = 300;
/** A dev server that binds "localhost" may have taken either. */
const LOOPBACK = ['127.0.0.1', '::1'];

export async function describeServices(ports: Record<string, number>): Promise<string | undefined> {
  const states = Object.entries(ports).map(async ([name, port]) => {
    const answers = await Promise.all(LOOPBACK.map((host) => accepts(host, port)));
    return `${name} (port ${port}) is ${answers.includes(true) ? 'up' : 'down'}`;
  });
  return states.length > 0 ? `Services: ${(await Promise.all(states)).join(', ')}` : undefined;
}

function accepts(host: string, port: number): Promise<boolean> {
  return new Promise((answer) => {
    const socket = connect({ host, port, timeout: PATIENCE_MS });
    const settle = (isUp: boolean) => () => (socket.destroy(), answer(isUp));
    socket.on('connect', settle(true)).on('error', settle(false)).on('timeout', settle(false));
  });
}
