const ENV_FILE = /(^|\/)(\.env([._-][^/]+)?|[^/]+\.env|\.dev\.vars(\.[^/]+)?|\.Renviron|\.envrc(\.[^/]+)?|\.flaskenv)$/;
const KEY_STORE = [
  /[^/]\.(p12|pfx|jks|keystore|ppk|kdbx|keytab|tfstate([.-][\w.-]*(backup|bak|old|orig|\d))?)$/,
  /(^|\/)id_(rsa|dsa|ecdsa|ed25519)(_sk)?$/,
  /(^|\/)([._]netrc|\.pgpass|\.pypirc|\.git-credentials|\.credentials\.json|master\.key|\.vault[_-](token|pass\w*)(\.txt)?)$/,
  /(^|\/)(\.aws\/credentials|\.kube\/config|\.docker\/config\.json|\.streamlit\/secrets\.toml|credentials\/\w+\.key)$/,
];
/** Environment files that projects often commit on purpose. */
const OFTEN_SHARED = /(^|\/)(\.envrc|\.flaskenv|\.env[._-](test|testing|ci|development|dev|docker))$/;
const SETTINGS_WITH_LOGINS = [
  /\.(tfvars(\.json)?|tfstate|pkrvars\.hcl|kubeconfig|secrets?)$/,
  /(^|\/)(\.npmrc|\.yarnrc(\.yml)?|\.?my\.cnf|\.s3cfg|\.boto|\.dockercfg|\.terraformrc|\.sentryclirc|rclone\.conf|auth\.json|wp-config\.php|(local|gradle|key|keystore)\.properties)$/,
  /(^|[/._-])(kubeconfig[^/]*|(credentials|secrets?)([._-][\w.-]+)?\.(json|ya?ml|toml|ini|conf|cfg|properties|txt)|credentials)$/i,
];
const TEMPLATE =
  /[./_-](example|sample|template|tmpl|tpl|dist|demo|defaults?|schema)(\.[^/]*)?$|\.env[._-][^/]*\b([cm]?[jt]s|md|hbs|j2|erb|ejs|jinja)$/;
const SAMPLE_FOLDER = /(^|\/)(_*fixtures?_*|testdata|test-data|__snapshots__|__mocks__)\//i;

const TEST = /(^|\/)(_*tests?_*|specs?|e2e)\/|(^|[/._-])(test|spec|mock|fixture|stories)s?[._-][^/]*$|Tests?\.\w+$/;
const GUIDE = /(^|[/-])(x?docs?(_\w+)?|documentation|examples?|samples?|tutorials?|src\/site)\//i;
const SCAFFOLD = /(^|\/)templates?\//;
const THIRD_PARTY = /(^|\/)(\.yarn|vendor|third[_-]party)\/|\.min\.js$/;

/** Whether a file of this name exists to hold secrets. Any other is judged by its content. */
export function isSecretFile(path: string): boolean {
  if (isTemplate(path)) return false;
  if (isEnvFile(path))
    return path.endsWith('.local') || !(OFTEN_SHARED.test(path) || isTest(path) || SCAFFOLD.test(path));
  return KEY_STORE.some((name) => name.test(path)) && !isTest(path);
}

/** Whether a password in a file of this name is likely real, however it looks. */
export function isSettingsWithLogins(path: string): boolean {
  return (
    (isEnvFile(path) || SETTINGS_WITH_LOGINS.some((name) => name.test(path))) && !isTemplate(path) && !isSample(path)
  );
}

/** Templates count too. */
export function isEnvFile(path: string): boolean {
  return ENV_FILE.test(path);
}

export function isTemplate(path: string): boolean {
  return TEMPLATE.test(`/${path}`);
}

export function isTest(path: string): boolean {
  return TEST.test(path) || isSample(path);
}

export function isGuide(path: string): boolean {
  return GUIDE.test(path);
}

export function isThirdParty(path: string): boolean {
  return THIRD_PARTY.test(path);
}

/** Made-up input for tests. */
export function isSample(path: string): boolean {
  return SAMPLE_FOLDER.test(path);
}
