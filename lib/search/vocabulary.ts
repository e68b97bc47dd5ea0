/**
 * What people say, and what skills call it. Requests name a symptom or a product ("my site is down", "mysql"), while
 * descriptions name a discipline ("incident", "database").
 *
 * Each line is `terms to search for: the words that suggest them`, where `_` joins the words of a phrase.
 * `docs/dev/search.md` says where the lines come from, and how to measure a change.
 */

export const VOCABULARY = `
performance optimize slow: slow sluggish lag laggy faster fast speed takes_forever forever seconds minutes bottleneck hog cpu quicker crawl
debug troubleshoot root cause: bug broken crash break weird wrong flaky intermittent reproduce stack_trace no_clue no_idea stuck randomly sometimes
test: tests spec coverage assert mock stub fake fixture regression unit
security vulnerability: hacker hack attacker exploit safe unsafe secure steal breach lock_down harden pentest malicious abuse
migrate upgrade: move_from moving_from switch port convert legacy old outdated ancient deprecated rewrite end_of_life modernize
configure setup: set_up install getting_started bootstrap
create scaffold template: new starter boilerplate skeleton from_scratch spin_up kick_off
documentation: docs write_up write_down readme wiki manual explain
review audit: look_over check sanity_check critique second_opinion feedback
automate: automatically by_hand manually tedious every_time
select decide compare: vs versus choose pick which_one should_i should_we better trade_off
parallel concurrent: at_once same_time simultaneously at_a_time side_by_side thread
structure organize architecture: layout folder directory mess messy lay_out arrange
error handling exception failure: throw catch try except raise fail swallow panic gracefully error_message
refactor design separation responsibility: tangled spaghetti god_class coupled coupling duplicate split_up too_big clean_up tidy abstraction inheritance overengineered
anti mistakes avoid checklist: smell rookie bad_habits pitfall gotcha footgun red_flags beginner bad_practice

python: py django flask pandas numpy pip pytest pydantic celery fastapi ruff mypy asyncio virtualenv venv poetry pypi
javascript: js node npm ecmascript jquery jest vitest yarn
javascript modern es6 promises: var callback callbacks arrow destructure lodash then_chains jquery optional_chaining
typescript types generics: ts tsc tsconfig infer keyof union as_any
go goroutines concurrency: golang waitgroup mutex channel errgroup worker_pool data_race
rust: cargo crate tokio borrow_checker lifetime axum serde
memory safety ownership: segfault use_after_free dangling double_free malloc pointer valgrind buffer_overflow borrow_checker cpp unique_ptr
dotnet csharp: dotnet csharp fsharp asp entity_framework ef_core nuget linq blazor dapper
java jvm: spring maven gradle hibernate junit
ruby rails: gem rspec activerecord
php: laravel symfony composer wordpress
bash shell script: sh zsh pipefail cron_script unquoted rm_rf posix
defensive robust safe: pipefail keeps_going unset_variable empty_variable silently bulletproof
lint style format conventions: ruff black flake8 pylint isort eslint prettier pep8 pep_8 docstring indentation naming linter import_order
static analysis lint: warnings linter sc2086 unquoted
type hints checking annotations: mypy pyright typed untyped typing
async await asyncio: coroutine event_loop blocking non_blocking aiohttp gather httpx futures one_by_one one_after_another
package publish distribute: pypi wheel pip_install installable pyproject sdist
package manager dependency virtual environments: pip poetry conda venv virtualenv lockfile requirements pipenv pyenv
dependency upgrade version: bump outdated packages libraries breaking_changes dependabot renovate major npm_audit out_of_date
configuration settings environment variables: env dotenv hardcoded hard_coded config staging getenv
module structure project: circular_import __init__ imports src utils folders
resource cleanup connections context managers: leak left_open leaves close closed sockets file_handles too_many_open descriptor
retry backoff timeout resilience: try_again 502 502s 503 429 flaky transient tenacity rate_limit unreliable times_out
background jobs task queue workers: celery sidekiq rq bullmq later offload long_running hangs cron send_emails sends_emails
profile bottleneck memory: cprofile flamegraph py_spy ram hot_spot eats slow
validation input: bad_row bad_input invalid malformed sanitize

database sql: postgresql mysql mariadb sqlite mssql oracle db rows table select join orm prisma sqlalchemy mongo mongodb
postgresql: pg psql jsonb supabase
sql query optimization index: select join explain seq_scan full_scan slow_query million_rows n_1
schema table design constraints: column foreign_key primary_key uuid normalize jsonb varchar data_model
database migration schema rollback: alter add_column rename_column rename_a_column alembic flyway liquibase backfill downtime
api rest design: endpoint url route post patch put http_verb status_code pagination paginate versioning graphql resource crud
openapi specification sdk: swagger redoc api_docs client_library our_endpoints
authentication authorization session: login log_in logged logout sign_in signin sign_up password sso oauth jwt token permission role 2fa mfa admin_only
backend server middleware: express fastify nestjs koa
microservices service boundaries: monolith carve split_up break_up giant_app cascade cascading one_service services_talk
architecture clean hexagonal domain: business_logic layers ports adapters ddd bounded_context decouple controllers
event sourcing store: append_only replay history_of_every every_change audit_trail eventstoredb immutable kafka
cqrs read write models: reads_and_writes reads writes commands
projection read models materialized views: denormalized rebuild replay summary_table
saga distributed transactions compensation: undo two_phase 2pc roll_back across_services refund halfway partial
workflow durable orchestration: temporal cadence step_functions resume left_off survive restarts long_running days weeks multi_step
cache: redis memcached stale cdn
messaging event driven queue: kafka rabbitmq sqs pubsub nats broker
payment checkout: credit_card credit_cards pay charge purchase buy stripe paypal venmo apple_pay merchant refund
billing subscription recurring invoice: monthly renewal renew plan prorate proration trial dunning overdue seats usage_based per_month vat cancel
pci cardholder compliance: card_number card_numbers cvv pan saq tokenize store_cards
privacy gdpr consent personal: eu europe european cookie pii delete_my erase erasure forgotten ccpa opt_out their_data

kubernetes: kube kubectl pod pods cluster namespace eks gke aks ingress helm statefulset
kubernetes manifests deployment: yaml docker container image replicas probe configmap
helm chart packaging: values subchart
security policies network rbac: isolate lock_down as_root privileged least_privilege service_account each_other
gitops reconciliation declarative: argo argocd flux drift sync source_of_truth match_git kubectl_apply
container docker image: dockerfile compose podman
ci cd pipeline: every_push every_pr on_push on_merge build_server jenkins circleci travis runner pull_request build_config
github actions workflows: gha matrix
deployment rollout canary gates: ship release roll_out roll_back rollback blue_green staging prod production approval gradually percent
secrets vault credentials rotation: password passwords api_key api_keys keys token plain_text plaintext leaked committed rotate hardcoded
terraform infrastructure modules: tf hcl opentofu terragrunt pulumi cloudformation iac provision
cloud: aws amazon azure gcp ec2 s3 vm vms vpc lambda
cost spending rightsizing: bill expensive cheaper pay_too too_much idle spend finops finance savings invoice waste
multi cloud vendor: lock_in locked_in providers second_cloud two_clouds portable
hybrid premises connectivity vpn: on_prem onprem datacenter data_center office direct_connect expressroute private_link tunnel
service mesh: istio linkerd envoy sidecar kiali consul
traffic routing istio canary: virtualservice destinationrule gateway mirror weighted
lightweight minimal: heavy simpler tiny overkill lighter small
tls mtls certificate: cert certs ssl https encrypt encrypted x509 spiffe prove_who
observability monitoring metrics: keep_an_eye visibility telemetry datadog apm watch blind
logging structured: logs log print request_id correlation structlog
distributed tracing requests: opentelemetry otel zipkin span follow_a_request which_service hop latency
prometheus metric alerting: scrape exporter promql alertmanager alert
dashboards visualization: grafana panel graph graphs chart one_screen tv
slo reliability error budgets: uptime nines 99 availability sla burn_rate downtime promise
incident runbook response: outage goes_down is_down went_down paged pager 3am 2am playbook sev1 emergency what_to_do
call shift handoff: oncall on_call rotation handover hand_over hand_off pager next_person taking_over
postmortem blameless incident: retro retrospective outage what_happened went_wrong lessons rca blame write_up yesterday last_night
git history rebase: commit commits branch squash force_push reset cherry_pick merge_conflict stash lost undo bisect
git hooks commit: husky pre_commit no_verify bypass skip
changelog release notes: what_changed whats_new semver conventional_commits
monorepo workspaces packages: repos repositories one_repo share_code shared_code lerna pnpm turbo nx
build caching: rebuild rebuilds unchanged cache_miss affected turbo compile
code review feedback: pr prs pull_request reviewer nitpick comments teammate junior harsh lgtm
decision records technical: adr why_we we_chose we_picked rationale remember_why
end e2e playwright browser: selenium puppeteer cypress click_through clicking_through real_browser headless user_flow smoke

threat modeling stride: could_go_wrong hacker attacker whiteboard spoofing tampering attack_surface
attack paths trees scenarios: break_in routes ways take_over takeover steal get_in red_team adversary
mitigation controls remediation: countermeasure defenses fix_first prioritize protect risks findings
security requirements: user_stories acceptance_criteria tickets backlog must_have
static security scanning sast: semgrep sonarqube codeql snyk bandit injection xss scanner
binary disassembly reverse: exe executable elf dll ghidra ida radare assembly decompile stripped firmware no_source crackme
obfuscation anti debugging protection: packed packer unpack upx crackme debugger gdb vm_detection evasion
forensics memory malware: ram_dump dump compromised infected rootkit volatility hacked
protocol packet network: pcap wireshark tcpdump sniff capture undocumented proprietary bytes wire tcp udp
smart contract solidity: ethereum eth evm blockchain on_chain onchain crypto web3 reentrancy drain wallet gas
defi staking liquidity: yield swap dex amm lending uniswap stake rewards dao pool
nft minting: collectible mint opensea royalties erc721 artwork

react: jsx tsx usestate useeffect props hooks
state management global: redux zustand prop_drilling store context rerender re_render
nextjs server components: ssr rsc vercel server_action use_client app_directory
component composition reusable: props button widget slots compound library
css styling: stylesheet scss sass tailwind utility_classes classnames
responsive layout breakpoint: phone phones tablet small_screen small_screens screen_size viewport overflow columns narrow resize sideways media_query desktop
design system tokens theming: dark_mode theme consistent inconsistent brand_colors figma palette style_guide
typography color spacing visual: font fonts ugly amateur cramped whitespace polish hierarchy palette looks cluttered
motion microinteractions transitions loading: animation animate hover spinner shimmer skeleton toast feels snappy bounce drag swipe
accessibility wcag: a11y ada keyboard disabled disability contrast aria focus tab_order colorblind alt_text 508 blind
screen reader assistive: blind voiceover nvda talkback read_aloud announce hears reads_out
landing page brand: homepage home_page one_page marketing_site website waitlist hero
ios swiftui: iphone ipad swift apple xcode uikit
android material compose: kotlin pixel samsung play_store
mobile native cross platform: expo flutter ios_and_android iphone_and_android phone_app offline
game: player enemy enemies sprite level godot unity unreal fps frame_rate npc
ui screenshot visual element selects: circled highlighted pointed marked arrow nudge pixels this_button picture

llm: gpt chatgpt claude gemini llama openai anthropic mistral qwen chatbot bot language_model
prompt engineering: system_message instructions few_shot examples wording word_them chain_of_thought ignores
rag retrieval knowledge grounded: chat_with my_pdfs our_docs documents knowledge_base answer_questions cite citations makes_up hallucinate wiki
embedding chunking: vectorize bge voyage ada sentence_transformers pieces split_documents chunk
vector similarity nearest: pgvector pinecone qdrant weaviate faiss milvus chroma similar most_like lookalike cosine knn
index tuning recall quantization: hnsw ivf ef_search ef_construction
hybrid keyword search: bm25 exact_match exact full_text elasticsearch rerank fusion lexical
agents tools memory: langchain langgraph tool_calling function_calling agentic
evaluation benchmark judge: eval evals better_or_worse got_worse grade score measure accuracy golden baseline test_set any_good helped
fine tuning training: finetune train teach own_model sft weights epochs unsloth axolotl
lora adapter hyperparameters: rank alpha learning_rate peft qlora vram
preference dpo pairs: chosen rejected thumbs rlhf prefer upvote
reinforcement reward grpo: rl ppo verifier reward_hacking scorer
dataset format training data: jsonl sharegpt chat_template dedupe examples synthetic labels
export quantized gguf: ollama llama_cpp vllm shrink small_enough laptop 4_bit awq
checkpoint promotion forgetting drift: weights dumber regressed forgot ship_it
vision image vlm: vl llava photo photos pictures xray multimodal ocr scans
ml mlops pipeline: machine_learning retrain notebook mlflow kubeflow sagemaker sklearn
recommendation ranking feed: recommend suggest for_you personalized also_like also_bought timeline
gpu cuda nvidia: dgx pytorch torch vram gb10
memory thermal: hot overheat temperature throttle oom out_of_memory fan
spark partitioning shuffle: pyspark databricks executor executors skew emr groupby
data pipeline scheduling dag: etl nightly every_night airflow dagster prefect backfill cron
data quality validation: nulls duplicates bad_data garbage missing_values freshness dirty
analytics transformation dbt: warehouse snowflake bigquery redshift staging_models marts
agent team multi: subagent subagents teammates swarm agents bots assistants
communication messaging: tell spam update broadcast talk notify
task decompose dependency coordinate: divide break_down split_the_work assign delegate who_does blocked
ownership conflict parallel: overwrite same_file same_files stepping_on clobber
hypotheses investigation: theories theory guesses suspects possible_causes
session context compaction drift: forget forgotten forgot long_chat conversation hours_into lost_track
ai generated: copilot cursor chatgpt vibe_coded vibe robotic robot slop
human approval gating: ask_me permission sign_off without_asking approve
codebase project context: repo onboard unfamiliar overview inherited

pptx deck slide: powerpoint slides presentation keynote ppt
images icons diagrams visual: pictures graphics illustration photo logo
narrative story presenting: storyline audience so_what ceo board executives execs convince stakeholders takeaway
kpi dashboard metrics: numbers leadership scorecard okr executives
validate repair quality: corrupt overlap spills cut_off
prose writing: essay blog article draft sounds tone wording human em_dash
convert files formats: pdf docx heic jpg png mp4 mp3 wav epub csv xlsx turn_into
social media posts publish: tweet twitter instagram linkedin tiktok facebook cross_post followers
startup: founder cofounder seed investors vc pitch fundraise saas
market sizing tam: how_big addressable opportunity potential_customers how_many_people
competition competitive positioning: competitor rivals stand_out moat alternatives who_else incumbents stack_up
financial projections revenue cash: runway burn forecast run_out money spreadsheet break_even profit
metrics unit economics saas: cac ltv mrr arr churn retention payback
hiring compensation equity: hire salary stock options headcount org_chart first_engineer employee vesting recruit
employment contract hr legal: offer_letter nda handbook new_hire non_compete contractor agreement paperwork employee
product risk demand validate: idea worth_building anyone_want would_anyone mvp side_project
trading strategy backtesting: stocks moving_average crossover historical made_money algo buy_and_sell forex
portfolio risk: holdings volatility lose drawdown investments exposure stock hedge
`;
