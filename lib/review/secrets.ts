/**
 * Hides the credentials that people write into command lines and addresses. Only a run of plain characters is hidden,
 * never a path or anything that a shell would expand, so that a name like `TOKEN=` cannot cover for code.
 */

const SECRET_NAME = String.raw`(?:key|token|secret|password|passwd|credentials?|auth|authorization|cookie)`;
const PLAIN_VALUE = String.raw`[\w+=%@!~][\w+=%@!~.:/-]*`;

/** The first group of each is kept. */
const SECRETS = [
  // A password in an address, and the values of its query.
  /(:\/\/[^\s/:@]{0,200}:)[^\s/@$`;|]{1,500}(?=@)/g,
  /([?&][\w-]{1,50}=)[\w+=%~.-]{8,}/g,
  // A header.
  new RegExp(
    String.raw`(\b(?:Bearer|Basic) +|(?:-H|--header)[ =]["']?[\w-]{1,50}: *(?!Bearer|Basic))${PLAIN_VALUE}`,
    "g",
  ),
  // A variable or an option.
  new RegExp(String.raw`(${SECRET_NAME}["']?[=:] ?["']?)(?!Bearer|Basic)${PLAIN_VALUE}`, "gi"),
  new RegExp(String.raw`((?<!\S)--[\w-]{0,40}${SECRET_NAME} +["']?)(?=\S{8})${PLAIN_VALUE}`, "gi"),
  // The forms in which some services issue keys.
  /\b(sk-|gh[opsu]_|github_pat_|glpat-|xox[abp]-|AKIA|AIza)[\w-]{16,}/g,
];

export function withoutSecrets(text: string): string {
  return SECRETS.reduce((shown, secret) => shown.replace(secret, "$1…"), text);
}
