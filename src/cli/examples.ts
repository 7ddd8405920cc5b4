import { Command } from 'commander';

// Each is shown in the help of its command, and of the commands above that one.
const examples = `
dev up --nodes 3
dev status
dev env
dev load-image app.tar --name example.com/app:1
dev down
install --hypershift-image registry.example.com/hypershift:1 --wait-until-available
install --hypershift-image registry.example.com/hypershift:1 --image-pull-secret ~/.docker/config.json
install render --hypershift-image registry.example.com/hypershift:1 --output-file operator.yaml
uninstall
operator run
create cluster local --name demo --node-pool-replicas 2 --wait
create cluster none --name demo --machine-cidr 192.168.0.0/24
create cluster aws --name demo --region ca-central-1 --base-domain example.com --node-pool-replicas 2
create cluster ibmcloud --name demo --machine-cidr 10.240.0.0/24
create nodepool local --cluster-name demo --name extra --replicas 3 --wait
create nodepool none --cluster-name demo --name rack-2 --replicas 4
create nodepool aws --cluster-name demo --name large --instance-type m5.2xlarge
create nodepool ibmcloud --cluster-name demo --name extra --replicas 3
create kubeconfig --name demo
create user-data --nodepool demo --format cloud-init
create join-command --name demo --ttl 1h
create infra aws --infra-id demo-1 --base-domain example.com --output-file infra.json
create iam aws --infra-id demo-1 --local-zone-id Z123 --output-file iam.json
create oidc-bucket aws --bucket-name my-oidc --region ca-central-1
destroy cluster --name demo
destroy infra aws --infra-id demo-1 --region ca-central-1
destroy iam aws --infra-id demo-1
status --name demo
status --all-namespaces -o yaml
console
dump cluster --name demo --artifact-dir dump --dump-guest-cluster
console-logs aws --name demo --output-dir logs
monitoring alerts --runbook-url https://wiki.example.com/hypershift/runbooks
monitoring scrape-config
rollout status
rollout pause
rollout resume --skip-failed
rotate ca --name demo --wait
rotate service-account-key --name demo --grace-period 1h
rotate encryption-key --name demo --wait
rotate ignition-token --name demo
backup create --name demo --file demo.backup --key-file backup.key
backup list --name demo
backup restore --file demo.backup --key-file backup.key --wait
move cluster --name demo --to-kubeconfig west.kubeconfig --dry-run
sleep cluster --name demo --wait
wake cluster --name demo --wait
login --name demo -u kubeadmin
logout
token list --name demo --user ann
token revoke --name demo --user ann
user list --name demo
user map ann --name demo --provider github --id 12345
user delete ann --name demo
release info kubernetes:1.34.3 -o yaml
release build --to registry.example.com/release:1.34.3
release mirror registry.example.com/release:1.34.3 --to mirror.example.com/offline
completion bash
version -o json
`
  .trim()
  .split('\n')
  .map((line) => `hypershift ${line}`);

const tour = ['dev up', 'install', 'create cluster local', 'create kubeconfig', 'status', 'console'];
const maxShown = 6;

export function commandPath(command: Command): string {
  return command.parent ? `${commandPath(command.parent)} ${command.name()}` : command.name();
}

export function examplesOf(command: Command): string[] {
  const under = (path: string): string[] => examples.filter((line) => `${line} `.startsWith(`${path} `));
  if (!command.parent) return tour.flatMap((path) => under(`hypershift ${path}`).slice(0, 1));
  return under(commandPath(command)).slice(0, maxShown);
}
