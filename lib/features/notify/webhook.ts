import { Problem } from '../../core/system/errors.ts';
import { escapeMarkup } from '../../core/text/shape.ts';
import { durationOf, SECOND } from '../../core/text/units.ts';

export interface News {
  event: string;
  project: string;
  session: string;
  at: string;
  message: string;
}

const DEADLINE = 5 * SECOND;
/** They make ntfy show the message in place of the raw JSON. Other receivers ignore them. */
const NTFY_HEADERS = { 'x-template': 'yes', 'x-title': 'belay', 'x-message': '{{.message}}' };

/** The address is a credential, so no error names it. */
export async function postWebhook(address: string, news: News, deadline = DEADLINE): Promise<void> {
  const url = URL.parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) throw new Problem('The webhook is not an http or https address.');
  // Unlike fetch, these take a user and password from the address, and load in a fraction of the time.
  const { request } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  const agent = await proxyFor(url);
  const signal = AbortSignal.timeout(deadline);
  const headers = { 'content-type': 'application/json', ...NTFY_HEADERS };

  // A project's name must not call a whole server.
  const forDiscord = { content: news.message, allowed_mentions: { parse: [] } };
  const status = await new Promise<number>((resolve, reject) => {
    request(url, { method: 'POST', headers, signal, agent }, (response) => {
      resolve(response.statusCode ?? 0);
      response.destroy();
    })
      .on('error', ({ code }: NodeJS.ErrnoException) => {
        const cause = signal.aborted ? `gave no answer in ${durationOf(deadline)}` : `cannot be reached (${code})`;
        reject(new Problem(`The webhook ${cause}.`));
      })
      .end(JSON.stringify({ ...news, text: escapeMarkup(news.message), ...forDiscord }));
  });
  if (status >= 300) throw new Problem(`The webhook answered with status ${status}.`);
}

/** From HTTP_PROXY, HTTPS_PROXY and NO_PROXY. */
async function proxyFor(url: URL) {
  const proxy = (await import('proxy-from-env')).getProxyForUrl(url.href);
  if (!proxy) return false;
  if (!URL.canParse(proxy)) throw new Problem("The proxy's address in the environment is not valid.");
  return url.protocol === 'https:'
    ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy)
    : new (await import('http-proxy-agent')).HttpProxyAgent(proxy);
}
