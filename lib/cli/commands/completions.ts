/** A script only passes the line to `skillroot __complete` and shows the answer, so that every shell offers the same. */

import type { Invocation, Outcome } from "../invocation.ts";

const SCRIPTS: Record<string, string> = {
  bash: `# bash completion for skillroot. It does not need the bash-completion package.
_skillroot() {
  local words current kept="" kind word line=\${COMP_LINE:0:COMP_POINT}
  COMPREPLY=()
  # COMP_WORDS is split at every : and =, so the line is split here. Readline replaces only what follows the last.
  read -r -a words <<<"$line"
  [[ $line == *[[:space:]] ]] && words+=("")
  current=\${words[\${#words[@]} - 1]}
  [[ $current =~ ^.*[:=] && $COMP_WORDBREAKS == *"\${BASH_REMATCH: -1}"* ]] && kept=$BASH_REMATCH
  {
    read -r kind
    # Words are quoted and never passed to compgen -W, which would run a $(...) in a skill's name.
    while IFS=$'\\t' read -r word _; do
      printf -v word %q "$word"
      word=\${word//\\\\,/,}
      [[ $word == "$current"* ]] && COMPREPLY+=("\${word:\${#kept}}")
    done
  } < <("\${words[0]/#\\~/$HOME}" __complete "\${words[@]:1}" 2>/dev/null)
  case $kind in paths) kind=-f ;; folders) kind=-d ;; *) return ;; esac
  compopt -o filenames 2>/dev/null
  while IFS= read -r word; do COMPREPLY+=("$word"); done < <(compgen $kind -- "\${current:\${#kept}}")
}
complete -F _skillroot skillroot
`,
  zsh: `#compdef skillroot
_skillroot() {
  local program=\${(Q)words[1]} line
  local -a lines offers
  lines=(\${(f)"$("\${program/#\\~/$HOME}" __complete "\${(@Q)words[2,CURRENT]}" 2>/dev/null)"})
  case $lines[1] in
    paths) compset -P '--*='; _files ;;
    folders) compset -P '--*='; _files -/ ;;
    *)
      for line in "\${(@)lines[2,-1]}"; do offers+=("\${\${\${\${line//\\\\/\\\\\\\\}//:/\\\\:}%$'\\t'}/$'\\t'/:}"); done
      _describe skillroot offers ;;
  esac
}
# The file works both on $fpath and when sourced.
if [[ $funcstack[1] == _skillroot ]]; then _skillroot "$@"; else compdef _skillroot skillroot; fi
`,
  fish: `# fish completion for skillroot
function __skillroot_complete
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l program (string replace -r '^~' $HOME -- $words[1])
    set -l lines ($program __complete $words[2..-1] "$current" 2>/dev/null)
    switch "$lines[1]"
        case paths
            complete -C "'' $current"
        case folders
            __fish_complete_directories $current
        case words
            string join -- \\n $lines[2..-1]
    end
end
complete -c skillroot -f -a '(__skillroot_complete)'
`,
};

export function run({ args: [shell] }: Invocation): Outcome {
  return { json: () => ({ script: SCRIPTS[shell] }), text: () => SCRIPTS[shell] };
}
