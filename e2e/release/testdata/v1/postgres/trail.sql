SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = on;

SET default_tablespace = '';

SET default_table_access_method = heap;

CREATE TABLE public.mcp_approvals (
    id bigint NOT NULL,
    store_id text NOT NULL,
    binding text NOT NULL,
    status text NOT NULL,
    tool text NOT NULL,
    caller text NOT NULL,
    details text NOT NULL,
    requested_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    decided_by text DEFAULT ''::text NOT NULL,
    note text DEFAULT ''::text NOT NULL
);

ALTER TABLE ONLY public.mcp_approvals FORCE ROW LEVEL SECURITY;


CREATE TABLE public.mcp_audit (
    id bigint NOT NULL,
    tool text NOT NULL,
    arguments jsonb DEFAULT '{}'::jsonb NOT NULL,
    outcome text NOT NULL,
    detail text,
    called_at timestamp with time zone DEFAULT now() NOT NULL,
    store_id text DEFAULT NULLIF(current_setting('gocommerce.store_id'::text, true), ''::text) NOT NULL,
    kind text DEFAULT 'write'::text NOT NULL,
    caller text DEFAULT ''::text NOT NULL,
    transport text DEFAULT ''::text NOT NULL,
    client text DEFAULT ''::text NOT NULL,
    reason text DEFAULT ''::text NOT NULL,
    duration_ms bigint DEFAULT 0 NOT NULL,
    deadline timestamp with time zone,
    approval_id bigint DEFAULT 0 NOT NULL,
    approved_by text DEFAULT ''::text NOT NULL,
    resolved_by text DEFAULT ''::text NOT NULL,
    idempotency_key text DEFAULT ''::text NOT NULL,
    call_hash text DEFAULT ''::text NOT NULL,
    request_hash text DEFAULT ''::text NOT NULL,
    subject text DEFAULT ''::text NOT NULL,
    answer text DEFAULT ''::text NOT NULL,
    chain_seq bigint DEFAULT 0 NOT NULL,
    chain_prev bigint DEFAULT 0 NOT NULL,
    chain_hash text DEFAULT ''::text NOT NULL
);

ALTER TABLE ONLY public.mcp_audit FORCE ROW LEVEL SECURITY;


CREATE SEQUENCE public.mcp_audit_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;


ALTER SEQUENCE public.mcp_audit_id_seq OWNED BY public.mcp_audit.id;


CREATE TABLE public.mcp_binding (
    scope text NOT NULL,
    url text NOT NULL,
    store_id text NOT NULL
);


CREATE TABLE public.mcp_keys (
    store_id text NOT NULL,
    name text NOT NULL,
    audit_id bigint NOT NULL,
    hash text NOT NULL,
    rights text NOT NULL,
    allow_tools text NOT NULL,
    read_only boolean NOT NULL,
    created_by text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    revoked_at timestamp with time zone
);

ALTER TABLE ONLY public.mcp_keys FORCE ROW LEVEL SECURITY;


CREATE TABLE public.mcp_migrations (
    id text NOT NULL
);


CREATE TABLE public.mcp_spend (
    audit_id bigint NOT NULL,
    store_id text NOT NULL,
    budget text NOT NULL,
    bucket text NOT NULL,
    amount bigint NOT NULL,
    spent_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.mcp_spend FORCE ROW LEVEL SECURITY;


ALTER TABLE ONLY public.mcp_audit ALTER COLUMN id SET DEFAULT nextval('public.mcp_audit_id_seq'::regclass);


INSERT INTO public.mcp_approvals (id, store_id, binding, status, tool, caller, details, requested_at, expires_at, decided_by, note) VALUES (8, 'default', 'c26c59312f21146944bd01102a09b4c2', 'approved', 'refund', 'key:agent', '{"rights":["orders.refund"],"reasons":["this call needs a person''s approval","20000 would pass the budget per_order for 10, which has 10000 of 10000 left"],"arguments":{"amount_minor":20000,"id":10},"request":{"body":{"amount_minor":20000},"input":{"amount_minor":20000,"id":10},"method":"POST","path":"/api/admin/orders/10/refund","service":"orders.refund"},"budgets":[{"name":"per_order","by":"10","amount":20000,"used":0,"max":10000}]}', '2026-12-26 07:25:49.199166+00', '2126-12-02 07:25:49.199513+00', 'cli:root', 'agreed by phone');
INSERT INTO public.mcp_approvals (id, store_id, binding, status, tool, caller, details, requested_at, expires_at, decided_by, note) VALUES (10, 'default', 'aa255a55b158be6f6c68991691db0544', 'waiting', 'refund', 'key:agent', '{"rights":["orders.refund"],"reasons":["this call needs a person''s approval","30000 would pass the budget per_order for 10, which has 10000 of 10000 left"],"arguments":{"amount_minor":30000,"id":10},"request":{"body":{"amount_minor":30000},"input":{"amount_minor":30000,"id":10},"method":"POST","path":"/api/admin/orders/10/refund","service":"orders.refund"},"budgets":[{"name":"per_order","by":"10","amount":30000,"used":0,"max":10000}]}', '2026-12-26 07:25:49.322761+00', '2126-12-02 07:25:49.323236+00', '', '');


INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash) VALUES (2, 'order', '{"id": 6}', 'ok', NULL, '2026-12-26 07:25:48.896313+00', 'default', 'read', 'key:agent', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 0, 0, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash) VALUES (3, 'order', '{"id": 999999}', 'error', 'not_found: order 999999 not found', '2026-12-26 07:25:48.941427+00', 'default', 'read', 'key:agent', 'cli', '', 'not_found', 0, NULL, 0, '', '', '', '', '', '', '', 0, 0, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash) VALUES (9, 'approvals.approve', '{"id": 8, "note": "agreed by phone", "tool": "refund"}', 'ok', NULL, '2026-12-26 07:25:49.278977+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 7, 8, 'ad4fb9a89dfb1c6f0d90b212b81f338f0da992d39a95e5d5f5fc01687fac6bc2');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash) VALUES (12, 'audit.resolve', '{"id": 11, "outcome": "error"}', 'ok', NULL, '2026-12-26 07:25:49.46563+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 10, 11, 'd26fec9bfd66936ea5c0e03c48640b4f5f0b32595f52d65dd6338083cc21e357');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash) VALUES (1, 'keys.create', '{"name": "agent", "rights": ["orders.read", "orders.refund"], "read_only": false, "expires_at": "2126-12-02T07:25:48Z", "allow_tools": []}', 'ok', NULL, '2026-12-26 07:25:48.857192+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 1, 0, 'f16fb78b6035623e367655eff20e7d931c00a6f42289987919c6c9b0382acc12');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash) VALUES (4, 'refund', '{"id": 6, "reason": "Größe ✓ ''quoted''", "amount_minor": 6000, "idempotency_key": "first"}', 'ok', NULL, '2026-12-26 07:25:48.985453+00', 'default', 'write', 'key:agent', 'cli', '', '', 7, NULL, 0, '', '', 'first', '3095721b8537f5b65bf0a32fdeae3068', 'adc251c211553acd32473801a9f66794:c1b35dc2b54579f7e6efe24289690740', '', '{"refunded_minor":6000}', 2, 1, '13f98e872d52d874322a7447a0b6b2edd9d767db60ee69849c507d249aca0012');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash) VALUES (5, 'refund', '{"id": 6, "reason": "Größe ✓ ''quoted''", "amount_minor": 6000, "idempotency_key": "first"}', 'replayed', NULL, '2026-12-26 07:25:49.037452+00', 'default', 'write', 'key:agent', 'cli', '', 'row_4', 2, NULL, 0, '', '', 'first', '', '', '', '', 3, 4, '01c85005b47bf7e62967569de913ee1250b424aea7dfd48b0cd16c3594930f0a');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash) VALUES (6, 'refund', '{"id": 7, "amount_minor": 100}', 'error', 'conflict: payment method "cod" does not support refunds', '2026-12-26 07:25:49.087619+00', 'default', 'write', 'key:agent', 'cli', '', 'conflict', 6, NULL, 0, '', '', '', '', '98b2a69083d1f7f695f0e59fd1acc611:1d8fc6ceb1f94c6326d6d5483d258fcb', '', '', 4, 5, '68fac3740b6246c99cf2259493dbfd683cf45cef9f044d3f6cebe45f9e65717a');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash) VALUES (7, 'refund', '{"id": 6, "dry_run": true, "amount_minor": 100}', 'dry_run', NULL, '2026-12-26 07:25:49.146866+00', 'default', 'write', 'key:agent', 'cli', '', 'would_run', 5, NULL, 0, '', '', '', '', '', '', '', 5, 6, 'ade843635f4298ab1d825bb6251d03375e9e1b05d9738e3c6b1d1eab1b6b0ae2');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash) VALUES (8, 'refund', '{"id": 10, "amount_minor": 20000}', 'held', 'this call needs a person''s approval; 20000 would pass the budget per_order for 10, which has 10000 of 10000 left', '2026-12-26 07:25:49.199166+00', 'default', 'write', 'key:agent', 'cli', '', 'approval', 0, NULL, 8, '', '', '', '', '4934050c3568e158fc8609d646078d41:1d8fc6ceb1f94c6326d6d5483d258fcb', '', '', 6, 7, 'b24b23f04ddf9287f146f7ca22930d3673a7dfede69a053932d45cab9015e612');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash) VALUES (10, 'refund', '{"id": 10, "amount_minor": 30000}', 'held', 'this call needs a person''s approval; 30000 would pass the budget per_order for 10, which has 10000 of 10000 left', '2026-12-26 07:25:49.322761+00', 'default', 'write', 'key:agent', 'cli', '', 'approval', 0, NULL, 10, '', '', '', '', 'e10c548cfff828b92ff7986e986444ee:1d8fc6ceb1f94c6326d6d5483d258fcb', '', '', 8, 9, 'ff0b71ffa1595f6102b5035e2f13f2c0a79b0a9041b5badfb8b8cae3d002acbb');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash) VALUES (11, 'refund', '{"id": 3, "amount_minor": 100}', 'error', 'outcome unknown: store_bad_reply: the store''s answer (HTTP 502) is not the admin API''s JSON. The change may or may not have been made, and it was not retried. Read the record to check before you repeat it. This call is row 11 of the trail.', '2026-12-26 07:25:49.371783+00', 'default', 'write', 'key:agent', 'cli', '', 'no_answer', 6, NULL, 0, '', 'cli:root', '', '', '09ccb1d98c89b89ffed394d59e562ee0:1d8fc6ceb1f94c6326d6d5483d258fcb', '', '', 9, 10, 'c0135abfcb2705fe061bde4091330df3d34e13087b62dc397379e16a9d0d98a4');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash) VALUES (13, 'refund', '{"id": 5, "amount_minor": 200}', 'unknown', 'outcome unknown: store_bad_reply: the store''s answer (HTTP 502) is not the admin API''s JSON. The change may or may not have been made, and it was not retried. Read the record to check before you repeat it. This call is row 13 of the trail.', '2026-12-26 07:25:49.516645+00', 'default', 'write', 'key:agent', 'cli', '', 'no_answer', 5, NULL, 0, '', '', '', '', '1412c870acac6cc17fb54fb277179295:1d8fc6ceb1f94c6326d6d5483d258fcb', '', '', 11, 12, '3a4641fdca4ee6a4099ae582950de4dc8d82a77ecf7ca2763332d7f7a81bf5fc');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash) VALUES (14, 'refund', '{"id": 4, "amount_minor": 300}', 'pending', NULL, '2026-12-26 07:25:49.565572+00', 'default', 'write', 'key:agent', 'cli', '', '', 0, '2026-12-26 07:27:19.569464+00', 0, '', '', '', '', '5761ee2595aa85741790ead27a9804b1:1d8fc6ceb1f94c6326d6d5483d258fcb', '', '', 0, 0, '');


INSERT INTO public.mcp_binding (scope, url, store_id) VALUES ('default', 'http://127.0.0.1:28417', '');


INSERT INTO public.mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at) VALUES ('default', 'agent', 1, '76a4620e7f7334eaddb1ddf2efb70ea533aea78bc6f2fcde25eee9159fdeefb7', 'orders.read orders.refund', '', false, 'cli:root', '2026-12-26 07:25:48.857192+00', '2126-12-02 07:25:48.82671+00', NULL);


INSERT INTO public.mcp_migrations (id) VALUES ('0001_audit');
INSERT INTO public.mcp_migrations (id) VALUES ('0002_store_scope');
INSERT INTO public.mcp_migrations (id) VALUES ('0003_calls');
INSERT INTO public.mcp_migrations (id) VALUES ('0004_safe_writes');
INSERT INTO public.mcp_migrations (id) VALUES ('0005_filters');


INSERT INTO public.mcp_spend (audit_id, store_id, budget, bucket, amount, spent_at) VALUES (14, 'default', 'per_order', '4', 300, '2026-12-26 07:25:49.570062+00');
INSERT INTO public.mcp_spend (audit_id, store_id, budget, bucket, amount, spent_at) VALUES (13, 'default', 'per_order', '5', 200, '2026-12-26 07:25:49.520895+00');
INSERT INTO public.mcp_spend (audit_id, store_id, budget, bucket, amount, spent_at) VALUES (4, 'default', 'per_order', '6', 6000, '2026-12-26 07:25:48.990412+00');


SELECT pg_catalog.setval('public.mcp_audit_id_seq', 14, true);


ALTER TABLE ONLY public.mcp_approvals
    ADD CONSTRAINT mcp_approvals_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.mcp_audit
    ADD CONSTRAINT mcp_audit_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.mcp_binding
    ADD CONSTRAINT mcp_binding_pkey PRIMARY KEY (scope);


ALTER TABLE ONLY public.mcp_keys
    ADD CONSTRAINT mcp_keys_hash_key UNIQUE (hash);


ALTER TABLE ONLY public.mcp_keys
    ADD CONSTRAINT mcp_keys_pkey PRIMARY KEY (store_id, name);


ALTER TABLE ONLY public.mcp_migrations
    ADD CONSTRAINT mcp_migrations_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.mcp_spend
    ADD CONSTRAINT mcp_spend_pkey PRIMARY KEY (audit_id, budget);


CREATE INDEX mcp_approvals_binding_idx ON public.mcp_approvals USING btree (store_id, binding);


CREATE INDEX mcp_approvals_status_idx ON public.mcp_approvals USING btree (store_id, status, expires_at);


CREATE INDEX mcp_audit_called_idx ON public.mcp_audit USING btree (called_at DESC);


CREATE INDEX mcp_audit_caller_idx ON public.mcp_audit USING btree (store_id, kind, caller, called_at, id);


CREATE INDEX mcp_audit_chain_idx ON public.mcp_audit USING btree (store_id, chain_seq, id) WHERE (kind = 'write'::text);


CREATE INDEX mcp_audit_key_idx ON public.mcp_audit USING btree (store_id, caller, idempotency_key) WHERE (idempotency_key <> ''::text);


CREATE INDEX mcp_audit_outcome_idx ON public.mcp_audit USING btree (store_id, kind, outcome, called_at, id) INCLUDE (tool, caller);


CREATE INDEX mcp_audit_subject_idx ON public.mcp_audit USING btree (store_id, subject) WHERE (subject <> ''::text);


CREATE INDEX mcp_audit_time_idx ON public.mcp_audit USING btree (store_id, kind, called_at, id);


CREATE INDEX mcp_audit_tool_caller_idx ON public.mcp_audit USING btree (store_id, kind, tool, caller, called_at, id);


CREATE INDEX mcp_audit_tool_idx ON public.mcp_audit USING btree (store_id, kind, tool, called_at, id);


CREATE INDEX mcp_audit_writes_idx ON public.mcp_audit USING btree (store_id, id) WHERE (kind = 'write'::text);


CREATE INDEX mcp_spend_idx ON public.mcp_spend USING btree (store_id, budget, bucket, spent_at, amount);


CREATE STATISTICS public.mcp_audit_filters_stat (mcv) ON tool, outcome, store_id, kind, caller FROM public.mcp_audit;


ALTER TABLE ONLY public.mcp_approvals
    ADD CONSTRAINT mcp_approvals_id_fkey FOREIGN KEY (id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.mcp_keys
    ADD CONSTRAINT mcp_keys_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.mcp_spend
    ADD CONSTRAINT mcp_spend_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE public.mcp_approvals ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_audit ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_keys ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_spend ENABLE ROW LEVEL SECURITY;

CREATE POLICY mcp_store_scope ON public.mcp_approvals USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_audit USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_keys USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_spend USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


