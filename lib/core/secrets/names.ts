const SECRET_FILE = [
  /(^|\/)\.env(\.[^/]+)?$/,
  /[^/]\.(env|p12|pfx|jks|keystore|ppk|kdbx|tfstate|tfstate\.backup)$/,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)(_sk)?$/,
  /(^|\/)(\.netrc|\.pgpass|\.pypirc|\.git-credentials|\.Renviron|\.credentials\.json|master\.key)$/,
  /(^|\/)(\.aws\/credentials|\.kube\/config|\.docker\/config\.json|\.streamlit\/secrets\.toml)$/,
];
const TEMPLATE = /[./](example|sample|template|tmpl|dist|defaults|schema)(\.[^/]*)?$|\.env\.[^/]*\b([jt]s|md)$/;

/** Whether a file of this name exists to hold secrets. Key files of other names are caught by their content. */
export function isSecretFile(path: string): boolean {
  return SECRET_FILE.some((name) => name.test(path)) && !TEMPLATE.test(`/${path}`);
}
