import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';

type Preset = typeof import('@secretlint/secretlint-rule-preset-recommend');

/** A comment could silence the first, and the second reads files. forms.ts covers private keys and addresses. */
const LEFT_OUT = /filter-comments|gcp|basicauth|database-connection-string/;

/**
 * Runs secretlint's recommended rules. They are called directly: its core is asynchronous, which a pure decision
 * cannot wait for, and keeps a performance mark for every scan, which a long-lived worker cannot afford.
 */
export function presetFindings(content: string, filePath: string): { kind: string; start: number; end: number }[] {
  // Loaded at the first suspicious text, which most processes never meet.
  const { rules } = require('@secretlint/secretlint-rule-preset-recommend') as Preset;
  const found: ReturnType<typeof presetFindings> = [];
  for (const rule of rules.filter(({ meta }) => !LEFT_OUT.test(meta.id))) {
    const name = rule.meta.id.replace('@secretlint/secretlint-rule-', '').replaceAll('-', ' ');
    const kind = name === 'privatekey' ? 'private key' : `${name} credential`;
    const context = {
      createTranslator: () => (id: string, data?: Record<string, unknown>) => ({ id, data }),
      report: ({
        message,
        range: [start, end],
      }: {
        message: { id: string; data?: { KEY?: string } };
        range: [number, number];
      }) => {
        // An account id is no secret, and the range of an AWS secret key starts at its label.
        if (message.id === 'AWSAccountID') return;
        const key = message.id === 'AWSSecretAccessKey' ? message.data?.KEY : undefined;
        found.push({ kind, start, end: key ? content.indexOf(key, start) + key.length : end });
      },
    };
    const handlers = rule.create(context as unknown as SecretLintRuleContext, { enableIDScanRule: true } as never);
    void handlers.file?.({ content, filePath, ext: '' } as SecretLintSourceCode);
  }
  return found;
}
