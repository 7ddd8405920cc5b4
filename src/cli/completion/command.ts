import { Argument, type Command } from 'commander';
import { print } from '../terminal.ts';

// Each script asks the program itself, so it is never out of date. With no answer, the shell completes file names.
const scripts: Record<string, string> = {
  bash: `_hypershift() {
  local IFS=$'\\n'
  COMPREPLY=($(hypershift __complete -- "\${COMP_WORDS[@]:1:COMP_CWORD}" 2> /dev/null))
}
complete -o default -F _hypershift hypershift
`,
  zsh: `#compdef hypershift
_hypershift() {
  local -a found
  found=(\${(f)"$(hypershift __complete -- "\${(@)words[2,CURRENT]}" 2> /dev/null)"})
  compset -P '-*='
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _hypershift ]]; then _hypershift; else compdef _hypershift hypershift; fi
`,
  fish: `function __hypershift_complete
  set -l current (commandline -ct)
  set -l flag (string match -r -- '^--[^=]+=' $current; or echo '')
  set -l found (hypershift __complete -- (commandline -opc)[2..] "$current" 2> /dev/null)
  if set -q found[1]; printf '%s\\n' $flag$found; else; __fish_complete_path $current; end
end
complete -c hypershift -f -a '(__hypershift_complete)'
`,
};

export function registerCompletion(program: Command): void {
  program
    .command('completion')
    .description('Print a script that completes commands, flags and the names of clusters')
    .addArgument(new Argument('<shell>', 'shell to print it for').choices(Object.keys(scripts)))
    .action((shell: string) => void process.stdout.write(scripts[shell] ?? ''));
  program
    .command('__complete', { hidden: true })
    .argument('[words...]')
    .action(async (words: string[]) => {
      const found = await (await import('./candidates.ts')).candidates(program, words);
      if (found.length > 0) print(found.join('\n'));
    });
}
