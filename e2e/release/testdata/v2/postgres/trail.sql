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
    note text DEFAULT ''::text NOT NULL,
    form integer DEFAULT 1 NOT NULL,
    tool_hash text DEFAULT ''::text NOT NULL,
    effect_hash text DEFAULT ''::text NOT NULL,
    records_hash text DEFAULT ''::text NOT NULL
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
    chain_hash text DEFAULT ''::text NOT NULL,
    form integer DEFAULT 1 NOT NULL,
    summary text DEFAULT ''::text NOT NULL,
    record text DEFAULT ''::text NOT NULL,
    profile text DEFAULT ''::text NOT NULL,
    parent_id bigint DEFAULT 0 NOT NULL,
    undoes bigint DEFAULT 0 NOT NULL,
    undelivered text DEFAULT ''::text NOT NULL,
    undelivered_until timestamp with time zone,
    mask text DEFAULT ''::text NOT NULL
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
    revoked_at timestamp with time zone,
    profile text DEFAULT ''::text NOT NULL
);

ALTER TABLE ONLY public.mcp_keys FORCE ROW LEVEL SECURITY;


CREATE TABLE public.mcp_migrations (
    id text NOT NULL
);


CREATE TABLE public.mcp_pauses (
    store_id text NOT NULL,
    caller text NOT NULL,
    audit_id bigint NOT NULL
);

ALTER TABLE ONLY public.mcp_pauses FORCE ROW LEVEL SECURITY;


CREATE TABLE public.mcp_profiles (
    store_id text NOT NULL,
    name text NOT NULL,
    powers text NOT NULL
);

ALTER TABLE ONLY public.mcp_profiles FORCE ROW LEVEL SECURITY;


CREATE TABLE public.mcp_spend (
    audit_id bigint NOT NULL,
    store_id text NOT NULL,
    budget text NOT NULL,
    bucket text NOT NULL,
    amount bigint NOT NULL,
    spent_at timestamp with time zone NOT NULL,
    form integer DEFAULT 1 NOT NULL
);

ALTER TABLE ONLY public.mcp_spend FORCE ROW LEVEL SECURITY;


CREATE TABLE public.mcp_usage (
    audit_id bigint NOT NULL,
    store_id text NOT NULL,
    profile text NOT NULL,
    caller text NOT NULL,
    measure text NOT NULL,
    record text NOT NULL,
    amount bigint NOT NULL,
    price_from bigint NOT NULL,
    price_to bigint NOT NULL,
    price_group text NOT NULL,
    price_new boolean NOT NULL,
    used_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.mcp_usage FORCE ROW LEVEL SECURITY;


ALTER TABLE ONLY public.mcp_audit ALTER COLUMN id SET DEFAULT nextval('public.mcp_audit_id_seq'::regclass);


INSERT INTO public.mcp_approvals (id, store_id, binding, status, tool, caller, details, requested_at, expires_at, decided_by, note, form, tool_hash, effect_hash, records_hash) VALUES (8, 'default', 'c26c59312f21146944bd01102a09b4c2', 'approved', 'refund', 'key:agent', '{"summary":"Refund $200.00 of GC-000010 (grace.silva@example.com)","customer":"grace.silva@example.com","stays":"Money that has gone back cannot be taken again, and the customer is told.","before":{"address":{"city":"Portland","country":"US","line1":"325 Demo Court","name":"Grace Silva","postal_code":"97205","state":"OR"},"created_at":"2026-09-30T02:44:14Z","currency":"USD","discount":{"amount_minor":0,"currency":"USD"},"email":"grace.silva@example.com","fulfillments":[{"carrier":"ups","carrier_name":"UPS","created_at":"2026-10-01T02:44:14Z","id":6,"lines":[{"order_line_id":12,"quantity":150,"sku":"TOTE-001","title":"Canvas Tote Bag"}],"metadata":null,"provider":"manual","status":"delivered","tracking":"1ZSANDBOX000000010","tracking_url":"https://tracking.example.com/ups/1ZSANDBOX000000010"}],"id":10,"language":"en","line_items":[{"id":12,"location_id":1,"metadata":{},"product_id":1,"quantity":150,"shipped_quantity":150,"sku":"TOTE-001","tax":{"amount_minor":0,"rate_bp":0},"title":"Canvas Tote Bag","total":{"amount_minor":600000,"currency":"USD"},"unit_price":{"amount_minor":4000,"currency":"USD"},"variant_id":1}],"metadata":{"notes":"Conference order. Deliver to the loading dock.","purchase_order":"PO-7741"},"name":"Grace Silva","number":"GC-000010","payment_fee":{"amount_minor":0,"currency":"USD"},"payment_provider":"card","payment_reference":"ch_sandbox_000010","payment_status":"paid","phone":"+15035550145","refunded":{"amount_minor":0,"currency":"USD"},"refunds":[],"returns":[],"shipping":{"amount_minor":0,"currency":"USD"},"shipping_method":"Standard","status":"delivered","subtotal":{"amount_minor":600000,"currency":"USD"},"tax":{"amount_minor":0,"currency":"USD"},"tax_inclusive":false,"total":{"amount_minor":600000,"currency":"USD"},"updated_at":"2026-10-04T02:44:14Z"},"record_rights":["orders.read"],"rights":["orders.refund"],"reasons":["this call needs a person''s approval","20000 would pass the budget per_order for 10, which has 10000 of 10000 left"],"arguments":{"amount_minor":20000,"id":10},"request":{"body":{"amount_minor":20000},"input":{"amount_minor":20000,"id":10},"method":"POST","path":"/api/admin/orders/10/refund","service":"orders.refund"},"budgets":[{"name":"per_order","by":"10","amount":20000,"used":0,"max":10000}]}', '2026-12-27 06:39:31.284677+00', '2126-12-03 06:39:31.320719+00', 'cli:root', 'agreed by phone', 2, 'c138132fbfd38044afc1e1b589910123', '4934050c3568e158fc8609d646078d41', '8c3040bf191beae734a007eb396a5c8f');
INSERT INTO public.mcp_approvals (id, store_id, binding, status, tool, caller, details, requested_at, expires_at, decided_by, note, form, tool_hash, effect_hash, records_hash) VALUES (10, 'default', 'aa255a55b158be6f6c68991691db0544', 'waiting', 'refund', 'key:agent', '{"summary":"Refund $300.00 of GC-000010 (grace.silva@example.com)","customer":"grace.silva@example.com","stays":"Money that has gone back cannot be taken again, and the customer is told.","before":{"address":{"city":"Portland","country":"US","line1":"325 Demo Court","name":"Grace Silva","postal_code":"97205","state":"OR"},"created_at":"2026-09-30T02:44:14Z","currency":"USD","discount":{"amount_minor":0,"currency":"USD"},"email":"grace.silva@example.com","fulfillments":[{"carrier":"ups","carrier_name":"UPS","created_at":"2026-10-01T02:44:14Z","id":6,"lines":[{"order_line_id":12,"quantity":150,"sku":"TOTE-001","title":"Canvas Tote Bag"}],"metadata":null,"provider":"manual","status":"delivered","tracking":"1ZSANDBOX000000010","tracking_url":"https://tracking.example.com/ups/1ZSANDBOX000000010"}],"id":10,"language":"en","line_items":[{"id":12,"location_id":1,"metadata":{},"product_id":1,"quantity":150,"shipped_quantity":150,"sku":"TOTE-001","tax":{"amount_minor":0,"rate_bp":0},"title":"Canvas Tote Bag","total":{"amount_minor":600000,"currency":"USD"},"unit_price":{"amount_minor":4000,"currency":"USD"},"variant_id":1}],"metadata":{"notes":"Conference order. Deliver to the loading dock.","purchase_order":"PO-7741"},"name":"Grace Silva","number":"GC-000010","payment_fee":{"amount_minor":0,"currency":"USD"},"payment_provider":"card","payment_reference":"ch_sandbox_000010","payment_status":"paid","phone":"+15035550145","refunded":{"amount_minor":0,"currency":"USD"},"refunds":[],"returns":[],"shipping":{"amount_minor":0,"currency":"USD"},"shipping_method":"Standard","status":"delivered","subtotal":{"amount_minor":600000,"currency":"USD"},"tax":{"amount_minor":0,"currency":"USD"},"tax_inclusive":false,"total":{"amount_minor":600000,"currency":"USD"},"updated_at":"2026-10-04T02:44:14Z"},"record_rights":["orders.read"],"rights":["orders.refund"],"reasons":["this call needs a person''s approval","30000 would pass the budget per_order for 10, which has 10000 of 10000 left"],"arguments":{"amount_minor":30000,"id":10},"request":{"body":{"amount_minor":30000},"input":{"amount_minor":30000,"id":10},"method":"POST","path":"/api/admin/orders/10/refund","service":"orders.refund"},"budgets":[{"name":"per_order","by":"10","amount":30000,"used":0,"max":10000}]}', '2026-12-27 06:39:31.48875+00', '2126-12-03 06:39:31.50026+00', '', '', 2, 'c138132fbfd38044afc1e1b589910123', 'e10c548cfff828b92ff7986e986444ee', '8c3040bf191beae734a007eb396a5c8f');


INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (2, 'order', '{"id": 6}', 'ok', NULL, '2026-12-27 06:39:30.749854+00', 'default', 'read', 'key:agent', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 0, 0, '', 1, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (3, 'order', '{"id": 999999}', 'error', 'not_found: order 999999 not found', '2026-12-27 06:39:30.827221+00', 'default', 'read', 'key:agent', 'cli', '', 'not_found', 0, NULL, 0, '', '', '', '', '', '', '', 0, 0, '', 1, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (9, 'approvals.approve', '{"id": 8, "note": "agreed by phone", "tool": "refund"}', 'ok', NULL, '2026-12-27 06:39:31.428948+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 7, 8, '4046611b0f68cb940aed699e6b07b80afa3b76b9312daf6f68af169c6b95ee0d', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (16, 'audit.resolve', '{"id": 15, "outcome": "error"}', 'ok', NULL, '2026-12-27 06:39:31.877337+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 14, 15, '3ecdf3a887ec3ea953d547e32b2bb80327b211b234836ca7f70481601d81f1b7', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (1, 'keys.create', '{"name": "agent", "rights": ["orders.read", "orders.refund"], "profile": "", "read_only": false, "expires_at": "2126-12-03T06:39:30Z", "allow_tools": []}', 'ok', NULL, '2026-12-27 06:39:30.698218+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 1, 0, '62e127187a7c9694aa03b62f938f894db76b2ee403d63a1b70838cec4f2c663b', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (11, 'keys.create', '{"name": "capped", "rights": [], "profile": "capped", "read_only": false, "expires_at": "2126-12-03T06:39:31Z", "allow_tools": []}', 'ok', NULL, '2026-12-27 06:39:31.561749+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 9, 10, 'fafcd3b2c4bb32f66c328be6e3bce9f7ce7737702f8fa99735e455f2c3da97a1', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (12, 'keys.create', '{"name": "paused", "rights": [], "profile": "capped", "read_only": false, "expires_at": "2126-12-03T06:39:31Z", "allow_tools": []}', 'ok', NULL, '2026-12-27 06:39:31.629535+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 10, 11, '2e9e9544ade2dacac99ca86dd054a3d8dfe6cd2c44f30d073765d98cd9771991', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (14, 'keys.pause', '{"caller": "key:paused"}', 'ok', NULL, '2026-12-27 06:39:31.706805+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 12, 13, 'd67420b2c039328df1c7404e65deffb8477eff381fcf7ca2a4117e6c607cc9f6', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (4, 'refund', '{"id": 6, "reason": "Größe ✓ ''quoted''", "amount_minor": 6000, "idempotency_key": "first"}', 'ok', NULL, '2026-12-27 06:39:30.904625+00', 'default', 'write', 'key:agent', 'cli', '', '', 28, NULL, 0, '', '', 'first', 'v2:688d06b902218c920496459b299544a0:3095721b8537f5b65bf0a32fdeae3068', 'adc251c211553acd32473801a9f66794:v2', 'shared 971e36c6c6686433cad386ddab5f0810 d27f98e5219d92913cd26fb8535f3009', '{"refunded_minor":6000}', 2, 1, '9dbab36e06653ce91af0d34967247489657d136f07b2f1e61ca8a56b2671527e', 2, 'Refund $60.00 of order 6', 'order 6', '', 0, 0, '', '2026-12-27 06:49:31.025387+00', '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (5, 'refund', '{"id": 6, "reason": "Größe ✓ ''quoted''", "amount_minor": 6000, "idempotency_key": "first"}', 'replayed', NULL, '2026-12-27 06:39:31.02062+00', 'default', 'write', 'key:agent', 'cli', '', 'row_4', 3, NULL, 0, '', '', 'first', 'v2:688d06b902218c920496459b299544a0:3095721b8537f5b65bf0a32fdeae3068', '', '', '', 3, 4, '1cc7b36fd82f3dd673a5fc99101bd6b2b7257d9c7ec5d58c732f5417ad161bd4', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (6, 'refund', '{"id": 7, "amount_minor": 100}', 'error', 'conflict: payment method "cod" does not support refunds', '2026-12-27 06:39:31.10816+00', 'default', 'write', 'key:agent', 'cli', '', 'conflict', 4, NULL, 0, '', '', '', 'v2:0704ed69be9fe526d2f74eb4b457bd08:a44e57eedcdf3e1a79d4d0bdd7a7c446', '98b2a69083d1f7f695f0e59fd1acc611:v2', 'shared 638b04ea59a8dc4325f1107b7d6f397f 629f753edd36b11179359c72731d8236', '', 4, 5, '255b5cd0f7410931a29b19d56f4a0388e61c87028d341c8206d4e4ca2a15c2b4', 2, 'Refund $1.00 of order 7', 'order 7', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (7, 'refund', '{"id": 6, "dry_run": true, "amount_minor": 100}', 'dry_run', NULL, '2026-12-27 06:39:31.208712+00', 'default', 'write', 'key:agent', 'cli', '', 'would_run', 24, NULL, 0, '', '', '', 'v2:7cd323df3a2eea344707e124935aec18:26da321bff7686c5bcba2b7a3998bfe3', '', '', '', 5, 6, '091ad2def2f1d25ad5f0e57259f07ff658686ea37ca31c425a06f6412786c99b', 2, 'Refund $1.00 of GC-000006', 'order 6', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (8, 'refund', '{"id": 10, "amount_minor": 20000}', 'held', 'this call needs a person''s approval; 20000 would pass the budget per_order for 10, which has 10000 of 10000 left', '2026-12-27 06:39:31.284677+00', 'default', 'write', 'key:agent', 'cli', '', 'approval', 0, NULL, 8, '', '', '', 'v2:1b4acd9c4f173a2ee64cc08806cea4c6:3652b8cf85e2a2dc0cd863e9096e6fd3', '4934050c3568e158fc8609d646078d41:v2', '', '', 6, 7, 'c6b9e8fc15beb898158650d28c38b9551adcba0e6b85e418f46632d74185c862', 2, 'Refund $200.00 of GC-000010', 'order 10', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (10, 'refund', '{"id": 10, "amount_minor": 30000}', 'held', 'this call needs a person''s approval; 30000 would pass the budget per_order for 10, which has 10000 of 10000 left', '2026-12-27 06:39:31.48875+00', 'default', 'write', 'key:agent', 'cli', '', 'approval', 0, NULL, 10, '', '', '', 'v2:8d35d97964a27feab7d80bef71766c30:86a3d308eb40b35b920c221386e860bc', 'e10c548cfff828b92ff7986e986444ee:v2', '', '', 8, 9, 'aaa31017a867c2f4d2242eb49d7b365776a041377f208122a042ff8f57f35203', 2, 'Refund $300.00 of GC-000010', 'order 10', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (15, 'refund', '{"id": 3, "amount_minor": 100}', 'error', 'outcome unknown: store_bad_reply: the store''s answer (HTTP 502) is not the admin API''s JSON. The change may or may not have been made, and it was not retried. Read the record to check before you repeat it. This call is row 15 of the trail.', '2026-12-27 06:39:31.789255+00', 'default', 'write', 'key:agent', 'cli', '', 'no_answer', 7, '2026-12-27 06:41:01.793276+00', 0, '', 'cli:root', '', 'v2:3bc01fa4b544f696b3aab91d3f15c199:edba6b99b92cfbf9ce779294e29f1d6f', '09ccb1d98c89b89ffed394d59e562ee0:v2', 'shared 49264200d2569f65b1dd6ffb6ae7ef27 806adf33417a285529abbd3695861cc4', '', 13, 14, '40a0871838a7436f54eb4d943985563fae4d8a6b3a2e0e58e4c00185239dba00', 2, 'Refund $1.00 of order 3', 'order 3', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (17, 'refund', '{"id": 5, "amount_minor": 200}', 'unknown', 'outcome unknown: store_bad_reply: the store''s answer (HTTP 502) is not the admin API''s JSON. The change may or may not have been made, and it was not retried. Read the record to check before you repeat it. This call is row 17 of the trail.', '2026-12-27 06:39:31.945265+00', 'default', 'write', 'key:agent', 'cli', '', 'no_answer', 4, '2026-12-27 06:41:01.948482+00', 0, '', '', '', 'v2:985dead7b787bd9eabc4cb13b1b17c76:226d447b90fe0248b058c087ce3e5143', '1412c870acac6cc17fb54fb277179295:v2', 'shared 07cd80ab38daceef41ddd1f418dcc295 ccceda0ff358046921b856a8dc96b355', '', 15, 16, '1b5a99a07de155d1d0916753a6934283445bf21b443eac5600fef2d8b2e07a9b', 2, 'Refund $2.00 of order 5', 'order 5', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (18, 'refund', '{"id": 4, "amount_minor": 300}', 'pending', NULL, '2026-12-27 06:39:31.998738+00', 'default', 'write', 'key:agent', 'cli', '', '', 0, '2026-12-27 06:41:02.001857+00', 0, '', '', '', 'v2:5ab77f3f40187f56579f0676fe361090:7fffca4ffd9a59dc145cdcf4dcf22da5', '5761ee2595aa85741790ead27a9804b1:v2', 'shared 1fc64b9e57a417800a47cd693f64e241 f1fb9e76d9ab9842d311161b3fab3c2b', '', 0, 0, '', 2, 'Refund $3.00 of order 4', 'order 4', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (13, 'refund', '{"id": 3, "amount_minor": 700}', 'ok', NULL, '2026-12-27 06:39:31.668414+00', 'default', 'write', 'key:capped', 'cli', '', '', 7, NULL, 0, '', '', '', 'v2:c21d4899a1e69f70ff0f86abce262fed:8a1690b2ade1e95e2407d7d22f674db5', '8f525465edd548106f53b50da449d425:v2', 'exclusive 49264200d2569f65b1dd6ffb6ae7ef27 806adf33417a285529abbd3695861cc4', '', 11, 12, '9d7c994e3cdb8c7a52b38d40e64c8df6eec0f702b3d36d0c797d37be21ff67b5', 2, 'Refund $7.00 of GC-000003', 'order 3', 'capped', 0, 0, '', NULL, '');


INSERT INTO public.mcp_binding (scope, url, store_id) VALUES ('default', 'http://127.0.0.1:28417', '');


INSERT INTO public.mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at, profile) VALUES ('default', 'agent', 1, 'c9b988568e953533153b0a4f7f34f77d2a80a3c1b159a94a0ebdc572ab33d654', 'orders.read orders.refund', '', false, 'cli:root', '2026-12-27 06:39:30.698218+00', '2126-12-03 06:39:30.663026+00', NULL, '');
INSERT INTO public.mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at, profile) VALUES ('default', 'capped', 11, '5886a457ed72bba89600d672cd4ec943f7b57a6800203ba1a8b83f49d94b04f0', '', '', false, 'cli:root', '2026-12-27 06:39:31.561749+00', '2126-12-03 06:39:31.536798+00', NULL, 'capped');
INSERT INTO public.mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at, profile) VALUES ('default', 'paused', 12, 'c2264ba17e452989fff10214405e1e04505a6b3d0fcfa8abb788ccc9a7f99e39', '', '', false, 'cli:root', '2026-12-27 06:39:31.629535+00', '2126-12-03 06:39:31.60871+00', NULL, 'capped');


INSERT INTO public.mcp_migrations (id) VALUES ('0001_audit');
INSERT INTO public.mcp_migrations (id) VALUES ('0002_store_scope');
INSERT INTO public.mcp_migrations (id) VALUES ('0003_calls');
INSERT INTO public.mcp_migrations (id) VALUES ('0004_safe_writes');
INSERT INTO public.mcp_migrations (id) VALUES ('0005_filters');
INSERT INTO public.mcp_migrations (id) VALUES ('0006_effects');
INSERT INTO public.mcp_migrations (id) VALUES ('0007_profiles');


INSERT INTO public.mcp_pauses (store_id, caller, audit_id) VALUES ('default', 'key:paused', 14);


INSERT INTO public.mcp_profiles (store_id, name, powers) VALUES ('default', 'capped', '{"name":"capped","tools":[{"name":"order","service":"orders.get","rights":["orders.read"],"parts":{"arguments":"626be9c93090d76ab5f5b621588d10ae","idempotent":"true","input":"7ba64fad13e7962ebc1958409db0c390","lookups":"74234e98afe7498fb5daf1f36ac2d78a","result":"2fad08d962f2cf37b861b22d4dc762b6"},"lasts":86400000000000},{"name":"refund","service":"orders.refund","mutating":true,"rights":["orders.refund"],"parts":{"arguments":"ea971cdfa458b1d527272a6135a6ec05","idempotent":"false","input":"4d8514587092d50f9436deaed0b15126","lookups":"74234e98afe7498fb5daf1f36ac2d78a","result":"76a926f89bd487dd94306b26f27d7103"},"budgets":[{"name":"per_order","amount":"args.amount_minor","by":"args.id","max":10000,"approvable":true}],"approval":"args.amount_minor > 10000","lasts":3153600000000000000}],"rights":["orders.read","orders.refund"],"limits":[{"measure":"refunded","amounts":[{"amount_minor":1000,"currency":"USD"}]}]}');


INSERT INTO public.mcp_spend (audit_id, store_id, budget, bucket, amount, spent_at, form) VALUES (13, 'default', 'per_order', '3', 700, '2026-12-27 06:39:31.67442+00', 2);
INSERT INTO public.mcp_spend (audit_id, store_id, budget, bucket, amount, spent_at, form) VALUES (18, 'default', 'per_order', '4', 300, '2026-12-27 06:39:32.002153+00', 2);
INSERT INTO public.mcp_spend (audit_id, store_id, budget, bucket, amount, spent_at, form) VALUES (17, 'default', 'per_order', '5', 200, '2026-12-27 06:39:31.948787+00', 2);
INSERT INTO public.mcp_spend (audit_id, store_id, budget, bucket, amount, spent_at, form) VALUES (4, 'default', 'per_order', '6', 6000, '2026-12-27 06:39:30.927789+00', 2);


INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at) VALUES (13, 'default', 'capped', 'key:capped', 'changes', '49264200d2569f65b1dd6ffb6ae7ef27', 1, 0, 0, '', false, '2026-12-27 06:39:31.674657+00');
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at) VALUES (13, 'default', 'capped', 'key:capped', 'messages', '49264200d2569f65b1dd6ffb6ae7ef27', 1, 0, 0, '', false, '2026-12-27 06:39:31.674938+00');
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at) VALUES (13, 'default', 'capped', 'key:capped', 'refunded', '49264200d2569f65b1dd6ffb6ae7ef27', 700, 0, 0, '', false, '2026-12-27 06:39:31.675038+00');


SELECT pg_catalog.setval('public.mcp_audit_id_seq', 18, true);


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


ALTER TABLE ONLY public.mcp_pauses
    ADD CONSTRAINT mcp_pauses_pkey PRIMARY KEY (store_id, caller);


ALTER TABLE ONLY public.mcp_profiles
    ADD CONSTRAINT mcp_profiles_pkey PRIMARY KEY (store_id, name);


ALTER TABLE ONLY public.mcp_spend
    ADD CONSTRAINT mcp_spend_pkey PRIMARY KEY (audit_id, budget);


ALTER TABLE ONLY public.mcp_usage
    ADD CONSTRAINT mcp_usage_pkey PRIMARY KEY (audit_id, measure);


CREATE INDEX mcp_approvals_binding_idx ON public.mcp_approvals USING btree (store_id, binding);


CREATE INDEX mcp_approvals_denied_idx ON public.mcp_approvals USING btree (store_id, effect_hash) WHERE (status = 'denied'::text);


CREATE INDEX mcp_approvals_status_idx ON public.mcp_approvals USING btree (store_id, status, expires_at);


CREATE INDEX mcp_audit_called_idx ON public.mcp_audit USING btree (called_at DESC);


CREATE INDEX mcp_audit_caller_idx ON public.mcp_audit USING btree (store_id, kind, caller, called_at, id);


CREATE INDEX mcp_audit_chain_idx ON public.mcp_audit USING btree (store_id, chain_seq, id) WHERE (kind = 'write'::text);


CREATE INDEX mcp_audit_key_idx ON public.mcp_audit USING btree (store_id, caller, idempotency_key) WHERE (idempotency_key <> ''::text);


CREATE INDEX mcp_audit_outcome_idx ON public.mcp_audit USING btree (store_id, kind, outcome, called_at, id) INCLUDE (tool, caller);


CREATE INDEX mcp_audit_time_idx ON public.mcp_audit USING btree (store_id, kind, called_at, id);


CREATE INDEX mcp_audit_tool_caller_idx ON public.mcp_audit USING btree (store_id, kind, tool, caller, called_at, id);


CREATE INDEX mcp_audit_tool_idx ON public.mcp_audit USING btree (store_id, kind, tool, called_at, id);


CREATE INDEX mcp_audit_undelivered_idx ON public.mcp_audit USING btree (store_id, caller) WHERE (undelivered <> ''::text);


CREATE INDEX mcp_audit_writes_idx ON public.mcp_audit USING btree (store_id, id) WHERE (kind = 'write'::text);


CREATE INDEX mcp_spend_form_idx ON public.mcp_spend USING btree (store_id, budget, bucket) WHERE (form = 1);


CREATE INDEX mcp_spend_idx ON public.mcp_spend USING btree (store_id, budget, bucket, spent_at, amount);


CREATE INDEX mcp_usage_price_idx ON public.mcp_usage USING btree (store_id, profile, price_group, used_at) WHERE (price_group <> ''::text);


CREATE INDEX mcp_usage_record_idx ON public.mcp_usage USING btree (store_id, profile, measure, record, used_at);


CREATE INDEX mcp_usage_time_idx ON public.mcp_usage USING btree (store_id, profile, measure, used_at, caller, amount);


CREATE STATISTICS public.mcp_audit_filters_stat (mcv) ON tool, outcome, store_id, kind, caller FROM public.mcp_audit;


ALTER TABLE ONLY public.mcp_approvals
    ADD CONSTRAINT mcp_approvals_id_fkey FOREIGN KEY (id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.mcp_keys
    ADD CONSTRAINT mcp_keys_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.mcp_pauses
    ADD CONSTRAINT mcp_pauses_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.mcp_spend
    ADD CONSTRAINT mcp_spend_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.mcp_usage
    ADD CONSTRAINT mcp_usage_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE public.mcp_approvals ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_audit ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_keys ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_pauses ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_profiles ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_spend ENABLE ROW LEVEL SECURITY;

CREATE POLICY mcp_store_scope ON public.mcp_approvals USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_audit USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_keys USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_pauses USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_profiles USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_spend USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_usage USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


ALTER TABLE public.mcp_usage ENABLE ROW LEVEL SECURITY;

