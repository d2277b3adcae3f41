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
    records_hash text DEFAULT ''::text NOT NULL,
    effects text DEFAULT ''::text NOT NULL,
    effect_hashes text DEFAULT ''::text NOT NULL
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
    mask text DEFAULT ''::text NOT NULL,
    records text DEFAULT ''::text NOT NULL,
    parts text DEFAULT ''::text NOT NULL,
    customer text DEFAULT ''::text NOT NULL,
    clues text DEFAULT ''::text NOT NULL,
    evidence text DEFAULT ''::text NOT NULL,
    delivered boolean DEFAULT false NOT NULL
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


CREATE TABLE public.mcp_changes (
    audit_id bigint NOT NULL,
    store_id text NOT NULL,
    plan_id bigint NOT NULL,
    seq bigint NOT NULL,
    step bigint NOT NULL,
    reply text NOT NULL,
    reversal text NOT NULL,
    undone_by bigint NOT NULL,
    made_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.mcp_changes FORCE ROW LEVEL SECURITY;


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
    profile text DEFAULT ''::text NOT NULL,
    client_id text DEFAULT ''::text NOT NULL,
    client_name text DEFAULT ''::text NOT NULL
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


CREATE TABLE public.mcp_people (
    store_id text NOT NULL,
    caller text NOT NULL,
    email text NOT NULL
);

ALTER TABLE ONLY public.mcp_people FORCE ROW LEVEL SECURITY;


CREATE TABLE public.mcp_plans (
    id bigint NOT NULL,
    store_id text NOT NULL,
    caller text NOT NULL,
    idempotency_key text NOT NULL,
    call_hash text NOT NULL,
    tool_hash text NOT NULL,
    content text NOT NULL,
    finished boolean NOT NULL,
    approval_id bigint NOT NULL,
    run_id bigint NOT NULL,
    active_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.mcp_plans FORCE ROW LEVEL SECURITY;


CREATE TABLE public.mcp_profiles (
    store_id text NOT NULL,
    name text NOT NULL,
    powers text NOT NULL
);

ALTER TABLE ONLY public.mcp_profiles FORCE ROW LEVEL SECURITY;


CREATE TABLE public.mcp_sign_ins (
    store_id text NOT NULL,
    attempt text NOT NULL,
    identity text NOT NULL,
    address text NOT NULL,
    tried_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.mcp_sign_ins FORCE ROW LEVEL SECURITY;


CREATE TABLE public.mcp_spend (
    audit_id bigint NOT NULL,
    store_id text NOT NULL,
    budget text NOT NULL,
    bucket text NOT NULL,
    amount bigint NOT NULL,
    spent_at timestamp with time zone NOT NULL,
    form integer DEFAULT 1 NOT NULL,
    folded bigint DEFAULT 0 NOT NULL
);

ALTER TABLE ONLY public.mcp_spend FORCE ROW LEVEL SECURITY;


CREATE TABLE public.mcp_tokens (
    store_id text NOT NULL,
    hash text NOT NULL,
    kind text NOT NULL,
    grant_name text NOT NULL,
    issuer text NOT NULL,
    sealed text NOT NULL,
    consent text NOT NULL,
    uses bigint NOT NULL,
    used_at timestamp with time zone,
    expires_at timestamp with time zone NOT NULL
);

ALTER TABLE ONLY public.mcp_tokens FORCE ROW LEVEL SECURITY;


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
    used_at timestamp with time zone NOT NULL,
    seq bigint NOT NULL,
    folded bigint DEFAULT 0 NOT NULL
);

ALTER TABLE ONLY public.mcp_usage FORCE ROW LEVEL SECURITY;


ALTER TABLE ONLY public.mcp_audit ALTER COLUMN id SET DEFAULT nextval('public.mcp_audit_id_seq'::regclass);


INSERT INTO public.mcp_approvals (id, store_id, binding, status, tool, caller, details, requested_at, expires_at, decided_by, note, form, tool_hash, effect_hash, records_hash, effects, effect_hashes) VALUES (8, 'default', 'c26c59312f21146944bd01102a09b4c2', 'approved', 'refund', 'key:agent', '{"summary":"Refund $200.00 of GC-000010","parts":{"changes":1,"first":[[{"text":"Refund $200.00 of GC-000010"}]]},"customer":"grace.silva@example.com","undoable":false,"stays":"Money that has gone back cannot be taken again, and the customer is told.","before":{"address":{"city":"Portland","country":"US","line1":"325 Demo Court","name":"Grace Silva","postal_code":"97205","state":"OR"},"created_at":"2026-10-04T22:14:15Z","currency":"USD","discount":{"amount_minor":0,"currency":"USD"},"email":"grace.silva@example.com","fulfillments":[{"carrier":"ups","carrier_name":"UPS","created_at":"2026-10-05T22:14:15Z","id":6,"lines":[{"order_line_id":12,"quantity":150,"sku":"TOTE-001","title":"Canvas Tote Bag"}],"metadata":null,"provider":"manual","status":"delivered","tracking":"1ZSANDBOX000000010","tracking_url":"https://tracking.example.com/ups/1ZSANDBOX000000010"}],"id":10,"language":"en","line_items":[{"id":12,"location_id":1,"metadata":{},"product_id":1,"quantity":150,"shipped_quantity":150,"sku":"TOTE-001","tax":{"amount_minor":0,"rate_bp":0},"title":"Canvas Tote Bag","total":{"amount_minor":600000,"currency":"USD"},"unit_price":{"amount_minor":4000,"currency":"USD"},"variant_id":1}],"metadata":{"notes":"Conference order. Deliver to the loading dock.","purchase_order":"PO-7741"},"name":"Grace Silva","number":"GC-000010","payment_fee":{"amount_minor":0,"currency":"USD"},"payment_provider":"card","payment_reference":"ch_sandbox_000010","payment_status":"paid","phone":"+15035550145","refunded":{"amount_minor":0,"currency":"USD"},"refunds":[],"returns":[],"shipping":{"amount_minor":0,"currency":"USD"},"shipping_method":"Standard","status":"delivered","subtotal":{"amount_minor":600000,"currency":"USD"},"tax":{"amount_minor":0,"currency":"USD"},"tax_inclusive":false,"total":{"amount_minor":600000,"currency":"USD"},"updated_at":"2026-10-08T22:14:15Z"},"record_rights":["orders.read"],"rights":["orders.refund"],"arguments":{"amount_minor":20000,"id":10},"request":{"body":{"amount_minor":20000},"input":{"amount_minor":20000,"id":10},"method":"POST","path":"/api/admin/orders/10/refund","service":"orders.refund"},"profile":"default","holds":[{"kind":"rule","text":"this call needs a person''s approval"}],"limits":[{"limit":"the budget per_order","measure":"budget:per_order","unit":"money","record":"10","amount":20000,"used":0,"max":10000},{"limit":"refunds a day","measure":"refunded","unit":"money","amount":20000,"used":6000,"max":100000},{"limit":"messages to customers a day","measure":"messages","unit":"count","amount":1,"used":1,"max":1000},{"limit":"changes an hour","measure":"changes","unit":"count","amount":1,"used":1,"max":2000}],"reasons":["this call needs a person''s approval","$200.00 would pass the limit of $100.00 on the budget per_order for 10, of which $100.00 is left (it does not renew)"]}', '2027-01-01 02:09:38.765067+00', '2126-12-08 02:09:38.79085+00', 'cli:root', 'agreed by phone', 3, 'c138132fbfd38044afc1e1b589910123', '4934050c3568e158fc8609d646078d41', '9f10ed18910c7fb3e90e942dfc8b632a', '', '');
INSERT INTO public.mcp_approvals (id, store_id, binding, status, tool, caller, details, requested_at, expires_at, decided_by, note, form, tool_hash, effect_hash, records_hash, effects, effect_hashes) VALUES (10, 'default', 'aa255a55b158be6f6c68991691db0544', 'waiting', 'refund', 'key:agent', '{"summary":"Refund $300.00 of GC-000010","parts":{"changes":1,"first":[[{"text":"Refund $300.00 of GC-000010"}]]},"customer":"grace.silva@example.com","undoable":false,"stays":"Money that has gone back cannot be taken again, and the customer is told.","before":{"address":{"city":"Portland","country":"US","line1":"325 Demo Court","name":"Grace Silva","postal_code":"97205","state":"OR"},"created_at":"2026-10-04T22:14:15Z","currency":"USD","discount":{"amount_minor":0,"currency":"USD"},"email":"grace.silva@example.com","fulfillments":[{"carrier":"ups","carrier_name":"UPS","created_at":"2026-10-05T22:14:15Z","id":6,"lines":[{"order_line_id":12,"quantity":150,"sku":"TOTE-001","title":"Canvas Tote Bag"}],"metadata":null,"provider":"manual","status":"delivered","tracking":"1ZSANDBOX000000010","tracking_url":"https://tracking.example.com/ups/1ZSANDBOX000000010"}],"id":10,"language":"en","line_items":[{"id":12,"location_id":1,"metadata":{},"product_id":1,"quantity":150,"shipped_quantity":150,"sku":"TOTE-001","tax":{"amount_minor":0,"rate_bp":0},"title":"Canvas Tote Bag","total":{"amount_minor":600000,"currency":"USD"},"unit_price":{"amount_minor":4000,"currency":"USD"},"variant_id":1}],"metadata":{"notes":"Conference order. Deliver to the loading dock.","purchase_order":"PO-7741"},"name":"Grace Silva","number":"GC-000010","payment_fee":{"amount_minor":0,"currency":"USD"},"payment_provider":"card","payment_reference":"ch_sandbox_000010","payment_status":"paid","phone":"+15035550145","refunded":{"amount_minor":0,"currency":"USD"},"refunds":[],"returns":[],"shipping":{"amount_minor":0,"currency":"USD"},"shipping_method":"Standard","status":"delivered","subtotal":{"amount_minor":600000,"currency":"USD"},"tax":{"amount_minor":0,"currency":"USD"},"tax_inclusive":false,"total":{"amount_minor":600000,"currency":"USD"},"updated_at":"2026-10-08T22:14:15Z"},"record_rights":["orders.read"],"rights":["orders.refund"],"arguments":{"amount_minor":30000,"id":10},"request":{"body":{"amount_minor":30000},"input":{"amount_minor":30000,"id":10},"method":"POST","path":"/api/admin/orders/10/refund","service":"orders.refund"},"profile":"default","holds":[{"kind":"rule","text":"this call needs a person''s approval"}],"limits":[{"limit":"the budget per_order","measure":"budget:per_order","unit":"money","record":"10","amount":30000,"used":0,"max":10000},{"limit":"refunds a day","measure":"refunded","unit":"money","amount":30000,"used":6000,"max":100000},{"limit":"messages to customers a day","measure":"messages","unit":"count","amount":1,"used":1,"max":1000},{"limit":"changes an hour","measure":"changes","unit":"count","amount":1,"used":1,"max":2000}],"reasons":["this call needs a person''s approval","$300.00 would pass the limit of $100.00 on the budget per_order for 10, of which $100.00 is left (it does not renew)"]}', '2027-01-01 02:09:39.208474+00', '2126-12-08 02:09:39.236697+00', '', '', 3, 'c138132fbfd38044afc1e1b589910123', 'e10c548cfff828b92ff7986e986444ee', '9f10ed18910c7fb3e90e942dfc8b632a', '', '');


INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (2, 'order', '{"id": 6}', 'ok', NULL, '2027-01-01 02:09:37.344996+00', 'default', 'read', 'key:agent', 'cli', '', '', 1, NULL, 0, '', '', '', '', '', '', '', 0, 0, '', 1, '', '', 'default', 0, 0, '', NULL, '', '', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (3, 'order', '{"id": 999999}', 'error', 'not_found: order 999999 not found', '2027-01-01 02:09:37.512421+00', 'default', 'read', 'key:agent', 'cli', '', 'not_found', 1, NULL, 0, '', '', '', '', '', '', '', 0, 0, '', 1, '', '', 'default', 0, 0, '', NULL, '', '', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (9, 'approvals.approve', '{"id": 8, "note": "agreed by phone", "tool": "refund"}', 'ok', NULL, '2027-01-01 02:09:39.013391+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 7, 8, '7cdc03f059ff46718fd7bf69cc17df741e03743774c0ddeee3425b6508d097ae', 3, '', '', '', 0, 0, '', NULL, '', '', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (25, 'audit.resolve', '{"id": 24, "outcome": "error"}', 'ok', NULL, '2027-01-01 02:09:42.167155+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '49264200d2569f65b1dd6ffb6ae7ef27 806adf33417a285529abbd3695861cc4', '', 23, 24, '7363c388a586c51552fa363a5bd4815b78f83daf5f1ceaafe54af3aa1fca9acb', 3, '', '', '', 0, 0, '', NULL, '', '', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (19, 'audit.undo', '{"row": 18}', 'ok', NULL, '2027-01-01 02:09:41.456233+00', 'default', 'write', 'cli:root', 'cli', '', '', 45, NULL, 0, '', '', '', '', '', 'undo', '', 18, 20, 'a52e3b4514be535f48040ce22f68180e59a885ebfbf9ea10eaada18fa207d5ec', 3, 'Change the price of TRAY-001 from $57.00 to $56.00', '', '', 0, 18, '', NULL, '', '', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (20, 'audit.undo', '{"input": {"id": 4, "product_id": 4, "price_minor": 5600}, "service": "variants.update"}', 'ok', NULL, '2027-01-01 02:09:41.489486+00', 'default', 'write', 'cli:root', 'cli', '', '', 9, NULL, 0, '', '', '', '', '', 'f2ed2e168fa66fc5d63d51f9ba47b25a 040d1f31f4220e8cff26570fb9d49866', '', 17, 18, '41994a88e4104d14bbc496417980e8da588160dbe861d0a5ee329106958c886c', 3, 'Change the price of TRAY-001 from $57.00 to $56.00', 'variant 4', '', 19, 18, '', NULL, '', '
variant 4	TRAY-001
product 4	Walnut Desk Tray', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (15, 'grants.create', '{"name": "grant:app-zztce6", "client": "App", "rights": [], "profile": "capped", "read_only": false, "expires_at": "2027-01-31T02:09:40Z", "allow_tools": []}', 'ok', NULL, '2027-01-01 02:09:40.277694+00', 'default', 'write', 'token', 'oauth', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 13, 14, 'a820e4103dc54ae720800e6e5403b5b2bd8f2ea28b451cca1bb6310839a22761', 3, '', '', '', 0, 0, '', NULL, '', '', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (1, 'keys.create', '{"name": "agent", "rights": ["orders.read", "orders.refund"], "profile": "", "read_only": false, "expires_at": "2036-12-29T02:09:37Z", "allow_tools": []}', 'ok', NULL, '2027-01-01 02:09:37.209345+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 1, 0, '0f218080cbc236534859e1a36cacb8281fb50530b85a7f6a317680c1bd326d29', 3, '', '', '', 0, 0, '', NULL, '', '', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (11, 'keys.create', '{"name": "capped", "rights": [], "profile": "capped", "read_only": false, "expires_at": "2036-12-29T02:09:39Z", "allow_tools": []}', 'ok', NULL, '2027-01-01 02:09:39.415315+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 9, 10, '77d7c01eb30e7c0f51e435fa17f3ffdeb7e6d4c3e4ab7754283a7116722554af', 3, '', '', '', 0, 0, '', NULL, '', '', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (12, 'keys.create', '{"name": "paused", "rights": [], "profile": "capped", "read_only": false, "expires_at": "2036-12-29T02:09:39Z", "allow_tools": []}', 'ok', NULL, '2027-01-01 02:09:39.618458+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 10, 11, '6803056226429aee5fe562596671b4619e39221ea0877e3dc357c9c9ae655d46', 3, '', '', '', 0, 0, '', NULL, '', '', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (16, 'keys.create', '{"name": "planner", "rights": ["catalog.read", "catalog.write", "inventory.write"], "profile": "", "read_only": false, "expires_at": "2036-12-29T02:09:40Z", "allow_tools": []}', 'ok', NULL, '2027-01-01 02:09:40.391877+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 14, 15, 'dcde7c1e770ba036a41978268d3e298b9be92c97799d941da5ada742f5de972e', 3, '', '', '', 0, 0, '', NULL, '', '', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (14, 'keys.pause', '{"caller": "key:paused"}', 'ok', NULL, '2027-01-01 02:09:39.969962+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 12, 13, '9a2d7857f028bfe5c5dfef5a635f6cf37a76c1251b037b5cbd7f5c048df7a23d', 3, '', '', '', 0, 0, '', NULL, '', '', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (17, 'price', '{"id": 2, "price_minor": 2500}', 'ok', NULL, '2027-01-01 02:09:40.683131+00', 'default', 'write', 'key:planner', 'cli', '', '', 58, NULL, 0, '', '', '', 'v2:c6dbefeb01b602b3c77199b1f6263a88:c4c899fbe977dbcbb51b85aa6f419e80', '', '924851003e64a697082962b2f664782b ea1880ff57111bc7efa444f80b46bff4 9a801d6f1a055d00b569703aa7559ce4', '', 15, 16, '1a661b1801c90806de37e3f0a98a760097f691ba83c67ecab9c10b3cdc51330c', 3, 'Change the price of MUG-001 from $24.00 to $25.00', 'variant 2', 'default', 0, 0, '', NULL, '', '
variant 2	MUG-001
product 2	Stoneware Mug', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (18, 'price', '{"id": 4, "price_minor": 5700}', 'ok', NULL, '2027-01-01 02:09:41.089039+00', 'default', 'write', 'key:planner', 'cli', '', '', 56, NULL, 0, '', '', '', 'v2:2501a51f440010375f06e990279412fd:5debfba4cfd196176cebdca94a2233c6', '', 'f2ed2e168fa66fc5d63d51f9ba47b25a 17a757dc97543861c373ee062b183bd2 040d1f31f4220e8cff26570fb9d49866', '', 16, 17, 'fa6cf97b9b84a764d24dcf0adafe9d898df432cd7b21fcaa498e7637a39abc23', 3, 'Change the price of TRAY-001 from $56.00 to $57.00', 'variant 4', 'default', 0, 0, '', NULL, '', '
variant 4	TRAY-001
product 4	Walnut Desk Tray', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (4, 'refund', '{"id": 6, "reason": "Größe ✓ ''quoted''", "amount_minor": 6000, "idempotency_key": "first"}', 'ok', NULL, '2027-01-01 02:09:37.737924+00', 'default', 'write', 'key:agent', 'cli', '', '', 47, NULL, 0, '', '', 'first', 'v2:688d06b902218c920496459b299544a0:3095721b8537f5b65bf0a32fdeae3068', 'adc251c211553acd32473801a9f66794:v2', '971e36c6c6686433cad386ddab5f0810 d27f98e5219d92913cd26fb8535f3009', '{"refunded_minor":6000}', 2, 1, '847a6ae8f7ce27747254ccae973bd09943d1c6b116d81ecba853e7582bd43adb', 3, 'Refund $60.00 of GC-000006', 'order 6', 'default', 0, 0, '', NULL, '', '
order 6	GC-000006', '{"permanent":"no_inverse","stays":"Money that has gone back cannot be taken again, and the customer is told."}', 'mei.brooks@example.com', '', '', true);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (5, 'refund', '{"id": 6, "reason": "Größe ✓ ''quoted''", "amount_minor": 6000, "idempotency_key": "first"}', 'replayed', NULL, '2027-01-01 02:09:38.01991+00', 'default', 'write', 'key:agent', 'cli', '', 'row_4', 11, NULL, 0, '', '', 'first', 'v2:688d06b902218c920496459b299544a0:3095721b8537f5b65bf0a32fdeae3068', '', '', '', 3, 4, 'e078a83bd689e29cdbb89b35c905e13b5cb0e111567f4a2c441a28dd984ebd77', 3, '', '', 'default', 0, 0, '', NULL, '', '', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (6, 'refund', '{"id": 7, "amount_minor": 100}', 'error', 'conflict: payment method "cod" does not support refunds', '2027-01-01 02:09:38.249365+00', 'default', 'write', 'key:agent', 'cli', '', 'conflict', 37, NULL, 0, '', '', '', 'v2:0704ed69be9fe526d2f74eb4b457bd08:a44e57eedcdf3e1a79d4d0bdd7a7c446', '98b2a69083d1f7f695f0e59fd1acc611:v2', '638b04ea59a8dc4325f1107b7d6f397f 629f753edd36b11179359c72731d8236', '', 4, 5, 'd5b68c35cd1a1649db3fbacd648ffb67632ff94ddee0c15da503147f6e3006ba', 3, 'Refund $1.00 of GC-000007', 'order 7', 'default', 0, 0, '', NULL, '', '
order 7	GC-000007', '{"said":"payment method \"cod\" does not support refunds","permanent":"no_inverse","stays":"Money that has gone back cannot be taken again, and the customer is told."}', 'elena.nguyen@example.com', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (7, 'refund', '{"id": 6, "dry_run": true, "amount_minor": 100}', 'dry_run', NULL, '2027-01-01 02:09:38.529925+00', 'default', 'write', 'key:agent', 'cli', '', 'would_run', 23, NULL, 0, '', '', '', 'v2:7cd323df3a2eea344707e124935aec18:26da321bff7686c5bcba2b7a3998bfe3', '', '', '', 5, 6, '8dc9e671a7d10f0b538fc992de76ba97a22e2ab0a891a5ff88726f31c1b4d3fe', 3, 'Refund $1.00 of GC-000006', 'order 6', 'default', 0, 0, '', NULL, '', '
order 6	GC-000006', '', 'mei.brooks@example.com', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (8, 'refund', '{"id": 10, "amount_minor": 20000}', 'held', 'this call needs a person''s approval; $200.00 would pass the limit of $100.00 on the budget per_order for 10, of which $100.00 is left (it does not renew)', '2027-01-01 02:09:38.765067+00', 'default', 'write', 'key:agent', 'cli', '', 'approval', 0, NULL, 8, '', '', '', 'v2:1b4acd9c4f173a2ee64cc08806cea4c6:3652b8cf85e2a2dc0cd863e9096e6fd3', '4934050c3568e158fc8609d646078d41:v2', '', '', 6, 7, 'd86a21db261f0777d9632e8d0e9d71e694a800d5f2727464d69ad1ec772e7af2', 3, 'Refund $200.00 of GC-000010', 'order 10', 'default', 0, 0, '', NULL, '', '
order 10	GC-000010', '{"permanent":"no_inverse","stays":"Money that has gone back cannot be taken again, and the customer is told."}', 'grace.silva@example.com', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (10, 'refund', '{"id": 10, "amount_minor": 30000}', 'held', 'this call needs a person''s approval; $300.00 would pass the limit of $100.00 on the budget per_order for 10, of which $100.00 is left (it does not renew)', '2027-01-01 02:09:39.208474+00', 'default', 'write', 'key:agent', 'cli', '', 'approval', 0, NULL, 10, '', '', '', 'v2:8d35d97964a27feab7d80bef71766c30:86a3d308eb40b35b920c221386e860bc', 'e10c548cfff828b92ff7986e986444ee:v2', '', '', 8, 9, '74bf40fb58102ed179d7ecaba13e228641a3ffc032ba8ec1167a3f34813cb64a', 3, 'Refund $300.00 of GC-000010', 'order 10', 'default', 0, 0, '', NULL, '', '
order 10	GC-000010', '{"permanent":"no_inverse","stays":"Money that has gone back cannot be taken again, and the customer is told."}', 'grace.silva@example.com', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (24, 'refund', '{"id": 3, "amount_minor": 100}', 'error', 'outcome unknown: store_bad_reply: the store''s answer (HTTP 502) is not the admin API''s JSON. The change may or may not have been made, and it was not retried. This server will ask the store, and settle it by 2027-01-01T02:11:12Z if that shows the answer. Repeating exactly this call is safe: it runs only if the change was not made. If the order lists the refund as pending or failed, the money may still have gone back, and a person must check at the payment provider. This call is row 24 of the trail.', '2027-01-01 02:09:41.992538+00', 'default', 'write', 'key:agent', 'cli', '', 'no_answer', 13, '2027-01-01 02:11:12.002517+00', 0, '', 'cli:root', '', 'v2:3bc01fa4b544f696b3aab91d3f15c199:edba6b99b92cfbf9ce779294e29f1d6f', '09ccb1d98c89b89ffed394d59e562ee0:v2', '49264200d2569f65b1dd6ffb6ae7ef27 806adf33417a285529abbd3695861cc4', '', 22, 21, 'f47418d073ab9969dce2a45eef17b57eaf2fb10d62de9b42d2d7849d55437e42', 3, 'Refund $1.00 of GC-000003', 'order 3', 'default', 0, 0, '', NULL, '', '
order 3	GC-000003', '{"permanent":"no_inverse","stays":"Money that has gone back cannot be taken again, and the customer is told."}', 'kavya.moreau@example.com', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (26, 'refund', '{"id": 5, "amount_minor": 200}', 'unknown', 'outcome unknown: store_bad_reply: the store''s answer (HTTP 502) is not the admin API''s JSON. The change may or may not have been made, and it was not retried. This server will ask the store, and settle it by 2027-01-01T02:11:12Z if that shows the answer. Repeating exactly this call is safe: it runs only if the change was not made. If the order lists the refund as pending or failed, the money may still have gone back, and a person must check at the payment provider. This call is row 26 of the trail.', '2027-01-01 02:09:42.353299+00', 'default', 'write', 'key:agent', 'cli', '', 'no_answer', 20, '2027-01-01 02:11:12.370122+00', 0, '', '', '', 'v2:985dead7b787bd9eabc4cb13b1b17c76:226d447b90fe0248b058c087ce3e5143', '1412c870acac6cc17fb54fb277179295:v2', '07cd80ab38daceef41ddd1f418dcc295 ccceda0ff358046921b856a8dc96b355', '', 24, 25, 'c092aaf047cec888af260c4ed367da0701c86a1aa751407f2416335276d56bb2', 3, 'Refund $2.00 of GC-000005', 'order 5', 'default', 0, 0, '', NULL, '', '
order 5	GC-000005', '{"permanent":"no_inverse","stays":"Money that has gone back cannot be taken again, and the customer is told."}', 'hiro.reyes@example.com', '{"service":"orders.refund","scope":{"before":{},"earlier_refunds":[],"request":{"amount_minor":200,"id":5}}}', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (27, 'refund', '{"id": 4, "amount_minor": 300}', 'pending', NULL, '2027-01-01 02:09:42.580909+00', 'default', 'write', 'key:agent', 'cli', '', '', 0, '2027-01-01 02:11:12.603003+00', 0, '', '', '', 'v2:5ab77f3f40187f56579f0676fe361090:7fffca4ffd9a59dc145cdcf4dcf22da5', '5761ee2595aa85741790ead27a9804b1:v2', '1fc64b9e57a417800a47cd693f64e241 f1fb9e76d9ab9842d311161b3fab3c2b', '', 0, 0, '', 3, 'Refund $3.00 of GC-000004', 'order 4', 'default', 0, 0, '', NULL, '', '
order 4	GC-000004', '{"permanent":"no_inverse","stays":"Money that has gone back cannot be taken again, and the customer is told."}', 'chloe.okafor@example.com', '{"service":"orders.refund","scope":{"before":{},"earlier_refunds":[],"request":{"amount_minor":300,"id":4}}}', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (13, 'refund', '{"id": 3, "amount_minor": 700}', 'ok', NULL, '2027-01-01 02:09:39.839331+00', 'default', 'write', 'key:capped', 'cli', '', '', 28, NULL, 0, '', '', '', 'v2:c21d4899a1e69f70ff0f86abce262fed:8a1690b2ade1e95e2407d7d22f674db5', '8f525465edd548106f53b50da449d425:v2', '49264200d2569f65b1dd6ffb6ae7ef27 806adf33417a285529abbd3695861cc4', '', 11, 12, '98e28e5385b9bdce06041fb3c7b951f69cc1b8dad32371689ad863ee8707bdb4', 3, 'Refund $7.00 of GC-000003', 'order 3', 'capped', 0, 0, '', NULL, '', '
order 3	GC-000003', '{"permanent":"no_inverse","stays":"Money that has gone back cannot be taken again, and the customer is told."}', 'kavya.moreau@example.com', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (21, 'restock', '{"id": 3, "units": 7, "idempotency_key": "delivery"}', 'partial', '1 of 2 changes were made (row 21 of the trail). Failed: Change the price of MARK-001 from $12.00 to $13.20 (conflict: prices are frozen). To carry on, repeat this call with the idempotency_key "delivery" within 24 hours.', '2027-01-01 02:09:41.691545+00', 'default', 'write', 'key:planner', 'cli', '', 'conflict', 102, NULL, 0, '', '', 'delivery', 'v2:f5ef24c21e2476eeca2d542b02cfa9a1:0e7269e58874aa134d5d57aab95ed7ae', '6de0a25df4159ef2fa90a577fb0fadc2:v2', 'plan', '', 21, 23, '9d18d0574cea6b91cf4fb68bc91d5d95608e0c0da810d15539708dcab9ad84ad', 3, '2 changes: Add 7 to the stock of MARK-001; Change the price of MARK-001 from $12.00 to $13.20', '', 'default', 0, 0, '', NULL, '', '', '{"summary":{"changes":2,"first":[[{"text":"Add 7 to the stock of MARK-001"}],[{"text":"Change the price of MARK-001 from $12.00 to $13.20"}]]}}', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (22, 'restock', '{"input": {"id": 3, "adjust": 7}, "service": "inventory.update"}', 'ok', NULL, '2027-01-01 02:09:41.738314+00', 'default', 'write', 'key:planner', 'cli', '', '', 8, NULL, 0, '', '', '', '', '03b5ed5f3e0b9df0abff80449b5d424d:v2', 'e0acee586cbe2f4edadad09d60ecd061 bd3dd7ca3f05b1a7b470503de39c0e00 da04bb6fabcc185327a2e2473c90e7d3', '', 19, 19, 'af65e0256f8040d3cbed0b181e4dc3fe3ebc23f1acc8a9fbf15b0db7be7f4f89', 3, 'Add 7 to the stock of MARK-001', 'variant 3', 'default', 21, 0, '', NULL, '', '
3	MARK-001
variant 3	MARK-001', '', '', '', '', false);
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask, records, parts, customer, clues, evidence, delivered) VALUES (23, 'restock', '{"input": {"id": 3, "price_minor": 1320}, "service": "variants.update"}', 'error', 'conflict: prices are frozen', '2027-01-01 02:09:41.753107+00', 'default', 'write', 'key:planner', 'cli', '', 'conflict', 37, NULL, 0, '', '', '', '', '', 'e0acee586cbe2f4edadad09d60ecd061 bd3dd7ca3f05b1a7b470503de39c0e00 5b603d26c345d647d630f8f667d52b15', '', 20, 22, '007c10bcd41adda0b880026626df377a5d9336e47bea08ee42aab5be40f16d11', 3, 'Change the price of MARK-001 from $12.00 to $13.20', 'variant 3', 'default', 21, 0, '', NULL, '', '
variant 3	MARK-001
product 3	Brass Bookmark', '{"said":"prices are frozen"}', '', '', '', false);


INSERT INTO public.mcp_binding (scope, url, store_id) VALUES ('default', 'http://127.0.0.1:28417', '');


INSERT INTO public.mcp_changes (audit_id, store_id, plan_id, seq, step, reply, reversal, undone_by, made_at) VALUES (17, 'default', 0, 1, 0, '', '{"service":"variants.update","input":{"id":2,"product_id":2},"restores":{"price_minor":2400},"left":{"price_minor":2500}}', 0, '2027-01-01 02:09:40.734808+00');
INSERT INTO public.mcp_changes (audit_id, store_id, plan_id, seq, step, reply, reversal, undone_by, made_at) VALUES (18, 'default', 0, 1, 0, '', '{"service":"variants.update","input":{"id":4,"product_id":4},"restores":{"price_minor":5600},"left":{"price_minor":5700}}', 20, '2027-01-01 02:09:41.140107+00');
INSERT INTO public.mcp_changes (audit_id, store_id, plan_id, seq, step, reply, reversal, undone_by, made_at) VALUES (22, 'default', 21, 1, 0, '{"active":true,"at_location":{"active":true,"available":10,"location_code":"main","location_id":1,"location_name":"Main warehouse","on_hand":10,"reserved":0,"variant_id":3},"available":10,"continue_selling":false,"dimensions":{},"id":3,"label":"","metadata":{},"options":[],"position":0,"price":{"amount_minor":1200,"currency":"USD"},"product_id":3,"requires_shipping":true,"sku":"MARK-001","stock_on_hand":10,"stock_reserved":0,"taxable":true,"track_inventory":true}', '{"service":"inventory.update","input":{"adjust":-7,"id":3,"location_id":1},"target":"eac453de424af6c33e650d73ce925e33","marker":"mcp-22-1d1m"}', 0, '2027-01-01 02:09:41.740029+00');


INSERT INTO public.mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at, profile, client_id, client_name) VALUES ('default', 'agent', 1, '222ec578d5dd04f672690392c0ee835ce78b23d92a4840983ab4956f10f9cfeb', 'orders.read orders.refund', '', false, 'cli:root', '2027-01-01 02:09:37.209345+00', '2126-12-08 02:09:40.292947+00', NULL, '', '', '');
INSERT INTO public.mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at, profile, client_id, client_name) VALUES ('default', 'capped', 11, 'f6f2f4dde69abb10870b842e1f6389fbe51a1ddbc9b66024a30e226f4fc3d8bc', '', '', false, 'cli:root', '2027-01-01 02:09:39.415315+00', '2126-12-08 02:09:40.292947+00', NULL, 'capped', '', '');
INSERT INTO public.mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at, profile, client_id, client_name) VALUES ('default', 'grant:app-zztce6', 15, 'd9fa093dd139a0bdc8e3b018e4de7833b9bcd662a4f0f95124dca9e706a96613', '', '', false, 'token', '2027-01-01 02:09:40.277694+00', '2126-12-08 02:09:40.292947+00', NULL, 'capped', 'mcc_eyJjbGllbnRfbmFtZSI6IkFwcCIsInJlZGlyZWN0X3VyaXMiOlsiaHR0cHM6Ly9hcHAuZXhhbXBsZS9jYWxsYmFjayJdfQ', 'App');
INSERT INTO public.mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at, profile, client_id, client_name) VALUES ('default', 'paused', 12, 'f0016395d7230a34bc7b3c02fe45066d8908fb0217d02d71c85b418c008d1d04', '', '', false, 'cli:root', '2027-01-01 02:09:39.618458+00', '2126-12-08 02:09:40.292947+00', NULL, 'capped', '', '');
INSERT INTO public.mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at, profile, client_id, client_name) VALUES ('default', 'planner', 16, '847f067c626e084e835023160f38825a6c2fa36c3dd26dee4b675cef3e05e23a', 'catalog.read catalog.write inventory.write', '', false, 'cli:root', '2027-01-01 02:09:40.391877+00', '2126-12-08 02:09:40.292947+00', NULL, '', '', '');


INSERT INTO public.mcp_migrations (id) VALUES ('0001_audit');
INSERT INTO public.mcp_migrations (id) VALUES ('0002_store_scope');
INSERT INTO public.mcp_migrations (id) VALUES ('0003_calls');
INSERT INTO public.mcp_migrations (id) VALUES ('0004_safe_writes');
INSERT INTO public.mcp_migrations (id) VALUES ('0005_filters');
INSERT INTO public.mcp_migrations (id) VALUES ('0006_effects');
INSERT INTO public.mcp_migrations (id) VALUES ('0007_profiles');
INSERT INTO public.mcp_migrations (id) VALUES ('0008_plans');
INSERT INTO public.mcp_migrations (id) VALUES ('0009_grants');
INSERT INTO public.mcp_migrations (id) VALUES ('0010_console');
INSERT INTO public.mcp_migrations (id) VALUES ('0011_upkeep');
INSERT INTO public.mcp_migrations (id) VALUES ('0012_one_write_path');


INSERT INTO public.mcp_pauses (store_id, caller, audit_id) VALUES ('default', 'key:paused', 14);


INSERT INTO public.mcp_plans (id, store_id, caller, idempotency_key, call_hash, tool_hash, content, finished, approval_id, run_id, active_at, expires_at) VALUES (21, 'default', 'key:planner', 'delivery', 'v2:f5ef24c21e2476eeca2d542b02cfa9a1:0e7269e58874aa134d5d57aab95ed7ae', 'aab1e14577e7bb0cf5e08c3f820a43cf', '{"args":{"id":3,"units":7},"lookups":{"variant":{"active":true,"available":3,"continue_selling":false,"dimensions":{},"id":3,"label":"","metadata":{},"options":[],"position":0,"price":{"amount_minor":1200,"currency":"USD"},"product_id":3,"requires_shipping":true,"sku":"MARK-001","stock_on_hand":3,"stock_reserved":0,"taxable":true,"track_inventory":true}},"reads":{"13877b47c84a9f37ec7ae6f1866bc22a":[{"active":true,"created_at":"2026-09-23T02:09:29Z","group_code":"wholesale","group_id":1,"id":1,"name":"Wholesale prices","prices":1,"priority":0,"updated_at":"2026-09-23T02:09:29Z"}],"5b603d26c345d647d630f8f667d52b15":{"category":{"full_name":"Stationery","id":5,"slug":"stationery","title":"Stationery"},"collections":[],"created_at":"2026-09-03T02:09:29Z","currency":"USD","description":"The Brass Bookmark, made in small batches by Tern & Finch for everyday use.","id":3,"metadata":{},"options":[],"product_type":"Stationery","sample":false,"seo_description":"","seo_title":"","slug":"brass-bookmark","status":"active","tags":["gift","outdoor"],"title":"Brass Bookmark","updated_at":"2026-09-03T02:09:29Z","variants":[{"active":true,"available":3,"continue_selling":false,"dimensions":{},"id":3,"label":"","metadata":{},"options":[],"position":0,"price":{"amount_minor":1200,"currency":"USD"},"product_id":3,"requires_shipping":true,"sku":"MARK-001","stock_on_hand":3,"stock_reserved":0,"taxable":true,"track_inventory":true}],"vendor":"Tern & Finch"},"76e9d461bd09364fbf86b4f5a1b57c01":[{"amount_minor":3200,"min_quantity":1,"variant_id":1}],"bb8dbdca8ff90e7217960fc10e6a788f":[{"active":true,"code":"main","id":1,"is_default":true,"name":"Main warehouse","on_hand":10876,"priority":0,"reserved":61,"skus":165},{"active":true,"code":"shop","id":2,"is_default":false,"name":"Downtown shop","on_hand":271,"priority":1,"reserved":0,"skus":38},{"active":false,"code":"popup","id":3,"is_default":false,"name":"Summer pop-up (closed)","on_hand":88,"priority":2,"reserved":0,"skus":12}],"bd3dd7ca3f05b1a7b470503de39c0e00":{"active":true,"available":3,"continue_selling":false,"dimensions":{},"id":3,"label":"","metadata":{},"options":[],"position":0,"price":{"amount_minor":1200,"currency":"USD"},"product_id":3,"requires_shipping":true,"sku":"MARK-001","stock_on_hand":3,"stock_reserved":0,"taxable":true,"track_inventory":true},"da04bb6fabcc185327a2e2473c90e7d3":[{"active":true,"available":3,"location_code":"main","location_id":1,"location_name":"Main warehouse","on_hand":3,"reserved":0,"variant_id":3},{"active":true,"available":0,"location_code":"shop","location_id":2,"location_name":"Downtown shop","on_hand":0,"reserved":0,"variant_id":3},{"active":false,"available":0,"location_code":"popup","location_id":3,"location_name":"Summer pop-up (closed)","on_hand":0,"reserved":0,"variant_id":3}]},"effects":[{"step":0,"service":"inventory.update","input":{"adjust":7,"id":3}},{"step":1,"service":"variants.update","input":{"id":3,"price_minor":1320}}]}', false, 0, 21, '2027-01-01 02:09:41.730523+00', '2126-12-09 02:09:41.730523+00');


INSERT INTO public.mcp_profiles (store_id, name, powers) VALUES ('default', 'capped', '{"name":"capped","tools":[{"name":"order","service":"orders.get","rights":["orders.read"],"parts":{"arguments":"626be9c93090d76ab5f5b621588d10ae","idempotent":"true","input":"7ba64fad13e7962ebc1958409db0c390","lookups":"74234e98afe7498fb5daf1f36ac2d78a","naming":"74234e98afe7498fb5daf1f36ac2d78a","result":"2fad08d962f2cf37b861b22d4dc762b6","steps":"74234e98afe7498fb5daf1f36ac2d78a"},"lasts":86400000000000},{"name":"refund","service":"orders.refund","mutating":true,"rights":["orders.refund"],"parts":{"arguments":"ea971cdfa458b1d527272a6135a6ec05","idempotent":"false","input":"4d8514587092d50f9436deaed0b15126","lookups":"74234e98afe7498fb5daf1f36ac2d78a","naming":"74234e98afe7498fb5daf1f36ac2d78a","result":"76a926f89bd487dd94306b26f27d7103","steps":"74234e98afe7498fb5daf1f36ac2d78a"},"budgets":[{"name":"per_order","amount":"args.amount_minor","by":"args.id","max":10000,"approvable":true}],"approval":"args.amount_minor > 10000","lasts":3153600000000000000}],"rights":["orders.read","orders.refund"],"limits":[{"measure":"refunded","amounts":[{"amount_minor":1000,"currency":"USD"}]}]}');
INSERT INTO public.mcp_profiles (store_id, name, powers) VALUES ('default', 'default', '{"name":"default","tools":[{"name":"order","service":"orders.get","rights":["orders.read"],"parts":{"arguments":"626be9c93090d76ab5f5b621588d10ae","idempotent":"true","input":"7ba64fad13e7962ebc1958409db0c390","lookups":"74234e98afe7498fb5daf1f36ac2d78a","naming":"74234e98afe7498fb5daf1f36ac2d78a","result":"2fad08d962f2cf37b861b22d4dc762b6","steps":"74234e98afe7498fb5daf1f36ac2d78a"},"lasts":86400000000000},{"name":"price","service":"variants.update","mutating":true,"rights":["catalog.read","catalog.write"],"parts":{"arguments":"2b581b69a7151b507cedda479a279f3d","idempotent":"true","input":"4adbc5531bd34e879dad75a2f91695f0","lookups":"74234e98afe7498fb5daf1f36ac2d78a","naming":"74234e98afe7498fb5daf1f36ac2d78a","result":"ef04a860b28a3337f44ac0c30375a2e2","steps":"74234e98afe7498fb5daf1f36ac2d78a"},"lasts":86400000000000},{"name":"refund","service":"orders.refund","mutating":true,"rights":["orders.refund"],"parts":{"arguments":"ea971cdfa458b1d527272a6135a6ec05","idempotent":"false","input":"4d8514587092d50f9436deaed0b15126","lookups":"74234e98afe7498fb5daf1f36ac2d78a","naming":"74234e98afe7498fb5daf1f36ac2d78a","result":"76a926f89bd487dd94306b26f27d7103","steps":"74234e98afe7498fb5daf1f36ac2d78a"},"budgets":[{"name":"per_order","amount":"args.amount_minor","by":"args.id","max":10000,"approvable":true}],"approval":"args.amount_minor > 10000","lasts":3153600000000000000},{"name":"restock","service":"inventory.update+variants.update","mutating":true,"rights":["catalog.read","catalog.write","inventory.write"],"parts":{"arguments":"706df8ae33da718ff754bbda0a7ed40f","idempotent":"false","input":"0a05a8c0551a6d8f5ad748a319c80d2d","lookups":"2150366b19e3bc613b89dc5fa6fe07b6","naming":"74234e98afe7498fb5daf1f36ac2d78a","result":"85234796057209ec909bffa50205bbfc","steps":"1919dbdab354fc6d43f4f8263461ec7c"},"lasts":86400000000000}],"limits":[{"measure":"refunded","amounts":[{"amount_minor":100000,"currency":"USD","about":true}],"per":86400000000000,"approvable":true},{"measure":"marked_paid","amounts":[{"amount_minor":500000,"currency":"USD","about":true}],"per":86400000000000,"approvable":true},{"measure":"marked_unpaid","amounts":[{"amount_minor":100000,"currency":"USD","about":true}],"per":86400000000000,"approvable":true},{"measure":"shipped_unpaid","amounts":[{"amount_minor":200000,"currency":"USD","about":true}],"per":86400000000000,"approvable":true},{"measure":"ordered","amounts":[{"amount_minor":200000,"currency":"USD","about":true}],"per":86400000000000,"approvable":true},{"measure":"redirected","amounts":[{"amount_minor":100000,"currency":"USD","about":true}],"per":86400000000000,"approvable":true},{"measure":"price_change","max":3000,"per":604800000000000,"approvable":true},{"measure":"discount","max":3000,"approvable":true},{"measure":"offers","max":10,"per":86400000000000,"approvable":true},{"measure":"cancellations","max":25,"per":86400000000000,"approvable":true},{"measure":"published","max":50,"per":86400000000000,"approvable":true},{"measure":"identifiers","max":25,"per":86400000000000,"approvable":true},{"measure":"removals","max":50,"per":86400000000000,"approvable":true},{"measure":"stock_change","max":5000,"per":86400000000000,"approvable":true},{"measure":"messages","max":1000,"per":86400000000000,"approvable":true},{"measure":"outbound_text","max":300,"per":86400000000000,"approvable":true},{"measure":"changes","max":2000,"per":3600000000000,"approvable":true}],"rules":[{"subject":"orders.cancel","when":"before.payment_status == \"paid\"","approvable":true}]}');
INSERT INTO public.mcp_profiles (store_id, name, powers) VALUES ('default', 'unrestricted', '{"name":"unrestricted","tools":null}');


INSERT INTO public.mcp_tokens (store_id, hash, kind, grant_name, issuer, sealed, consent, uses, used_at, expires_at) VALUES ('default', '69e82089ac0112cc06855d5bd38f5aa87205875cbf5db1a5f5662a6b7a158e44', 'code', 'grant:app-zztce6', 'https://agents.example', 'AT+QY96dPa2lz6yvCI4j7xRIlUL/XJYak7wnpQxg5/Pj7ZOHY90E7UNV+wptl6PPu8Q9sfLPffLoIVrJoHI', '{"grant":{"name":"grant:app-zztce6","profile":"capped","rights":null,"allow_tools":null,"read_only":false,"created_by":"token","created_at":"0001-01-01T00:00:00Z","expires_at":"0001-01-01T00:00:00Z","client_id":"mcc_eyJjbGllbnRfbmFtZSI6IkFwcCIsInJlZGlyZWN0X3VyaXMiOlsiaHR0cHM6Ly9hcHAuZXhhbXBsZS9jYWxsYmFjayJdfQ","client_name":"App"},"redirect_uri":"https://app.example/callback","code_challenge":"7w_YNF9DSfIdPf_pRjSq646_kPr-2-o9NAl16JGghdM"}', 1, '2027-01-01 02:09:40.284603+00', '2027-01-01 02:10:40.262482+00');
INSERT INTO public.mcp_tokens (store_id, hash, kind, grant_name, issuer, sealed, consent, uses, used_at, expires_at) VALUES ('default', '346e5244e6649512cab0f56f6b2f47da20d5841515f4e256c695fb30b6030c78', 'access', 'grant:app-zztce6', 'https://agents.example', 'u+f0wYddqCHLKHFQm3ehRySeJLb1mvMXn+KvEV1hPquI5U739B3nAPAtk47l/zK3m7Q/6tMCFtwq9usEHMQ', '', 0, NULL, '2126-12-08 02:09:40.292947+00');
INSERT INTO public.mcp_tokens (store_id, hash, kind, grant_name, issuer, sealed, consent, uses, used_at, expires_at) VALUES ('default', '43882eafbb0f1842e165c5d809535310bb6c4f47582424b8dbdb38a3571aef82', 'refresh', 'grant:app-zztce6', 'https://agents.example', 'S1cViI4p+ecigySiXZDAtyAarbXo1uMqYRNlisAnEnlHt1ecFTwvqojeapd8Fb2eJ37z6zmqQrTNkaXA1wU', '', 0, NULL, '2126-12-08 02:09:40.292947+00');


INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (26, 'default', 'budget:per_order', 'key:agent', '1a61b3b41eb3742a42d59517cf73f71c', '5', 200, 0, 0, '', false, '2027-01-01 02:09:42.370105+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (27, 'default', 'budget:per_order', 'key:agent', '32aa33ce01d0cbc9ffd753ddd6262565', '4', 300, 0, 0, '', false, '2027-01-01 02:09:42.602987+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (4, 'default', 'budget:per_order', 'key:agent', '73a0322fae7494d5fa8e2edad2ebc3c5', '6', 6000, 0, 0, '', false, '2027-01-01 02:09:37.775018+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (13, 'default', 'budget:per_order', 'key:capped', 'fb84b2dc6c2cd38c21f3cc85fcccc7aa', '3', 700, 0, 0, '', false, '2027-01-01 02:09:39.858553+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (13, 'default', 'capped', 'key:capped', 'changes', '49264200d2569f65b1dd6ffb6ae7ef27', 1, 0, 0, '', false, '2027-01-01 02:09:39.858553+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (13, 'default', 'capped', 'key:capped', 'messages', '49264200d2569f65b1dd6ffb6ae7ef27', 1, 0, 0, '', false, '2027-01-01 02:09:39.858553+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (13, 'default', 'capped', 'key:capped', 'refunded', '49264200d2569f65b1dd6ffb6ae7ef27', 700, 0, 0, '', false, '2027-01-01 02:09:39.858553+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (26, 'default', 'default', 'key:agent', 'changes', '07cd80ab38daceef41ddd1f418dcc295', 1, 0, 0, '', false, '2027-01-01 02:09:42.370105+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (27, 'default', 'default', 'key:agent', 'changes', '1fc64b9e57a417800a47cd693f64e241', 1, 0, 0, '', false, '2027-01-01 02:09:42.602987+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (17, 'default', 'default', 'key:planner', 'changes', '924851003e64a697082962b2f664782b', 1, 0, 0, '', false, '2027-01-01 02:09:40.734808+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (4, 'default', 'default', 'key:agent', 'changes', '971e36c6c6686433cad386ddab5f0810', 1, 0, 0, '', false, '2027-01-01 02:09:37.775018+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (22, 'default', 'default', 'key:planner', 'changes', 'e0acee586cbe2f4edadad09d60ecd061', 1, 0, 0, '', false, '2027-01-01 02:09:41.740029+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (18, 'default', 'default', 'key:planner', 'changes', 'f2ed2e168fa66fc5d63d51f9ba47b25a', 1, 0, 0, '', false, '2027-01-01 02:09:41.140107+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (26, 'default', 'default', 'key:agent', 'messages', '07cd80ab38daceef41ddd1f418dcc295', 1, 0, 0, '', false, '2027-01-01 02:09:42.370105+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (27, 'default', 'default', 'key:agent', 'messages', '1fc64b9e57a417800a47cd693f64e241', 1, 0, 0, '', false, '2027-01-01 02:09:42.602987+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (4, 'default', 'default', 'key:agent', 'messages', '971e36c6c6686433cad386ddab5f0810', 1, 0, 0, '', false, '2027-01-01 02:09:37.775018+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (4, 'default', 'default', 'key:agent', 'outbound_text', '971e36c6c6686433cad386ddab5f0810', 1, 0, 0, '', false, '2027-01-01 02:09:37.775018+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (17, 'default', 'default', 'key:planner', 'price_change', '924851003e64a697082962b2f664782b', 0, 2400, 2500, '038966de9f6b9a901b20b4c6ca8b2a46', false, '2027-01-01 02:09:40.734808+00', 0, -1);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (18, 'default', 'default', 'key:planner', 'price_change', 'f2ed2e168fa66fc5d63d51f9ba47b25a', 0, 5600, 5700, '46b1884167c4edd308bcf0c04163dd02', false, '2027-01-01 02:09:41.140107+00', 0, -1);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (26, 'default', 'default', 'key:agent', 'refunded', '07cd80ab38daceef41ddd1f418dcc295', 200, 0, 0, '', false, '2027-01-01 02:09:42.370105+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (27, 'default', 'default', 'key:agent', 'refunded', '1fc64b9e57a417800a47cd693f64e241', 300, 0, 0, '', false, '2027-01-01 02:09:42.602987+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (4, 'default', 'default', 'key:agent', 'refunded', '971e36c6c6686433cad386ddab5f0810', 6000, 0, 0, '', false, '2027-01-01 02:09:37.775018+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (22, 'default', 'default', 'key:planner', 'stock_change', 'e0acee586cbe2f4edadad09d60ecd061', 7, 0, 0, '', false, '2027-01-01 02:09:41.740029+00', 0, 0);


SELECT pg_catalog.setval('public.mcp_audit_id_seq', 27, true);


ALTER TABLE ONLY public.mcp_approvals
    ADD CONSTRAINT mcp_approvals_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.mcp_audit
    ADD CONSTRAINT mcp_audit_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.mcp_binding
    ADD CONSTRAINT mcp_binding_pkey PRIMARY KEY (scope);


ALTER TABLE ONLY public.mcp_changes
    ADD CONSTRAINT mcp_changes_pkey PRIMARY KEY (audit_id);


ALTER TABLE ONLY public.mcp_keys
    ADD CONSTRAINT mcp_keys_hash_key UNIQUE (hash);


ALTER TABLE ONLY public.mcp_keys
    ADD CONSTRAINT mcp_keys_pkey PRIMARY KEY (store_id, name);


ALTER TABLE ONLY public.mcp_migrations
    ADD CONSTRAINT mcp_migrations_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.mcp_pauses
    ADD CONSTRAINT mcp_pauses_pkey PRIMARY KEY (store_id, caller);


ALTER TABLE ONLY public.mcp_people
    ADD CONSTRAINT mcp_people_pkey PRIMARY KEY (store_id, caller);


ALTER TABLE ONLY public.mcp_plans
    ADD CONSTRAINT mcp_plans_pkey PRIMARY KEY (id);


ALTER TABLE ONLY public.mcp_profiles
    ADD CONSTRAINT mcp_profiles_pkey PRIMARY KEY (store_id, name);


ALTER TABLE ONLY public.mcp_sign_ins
    ADD CONSTRAINT mcp_sign_ins_pkey PRIMARY KEY (store_id, attempt);


ALTER TABLE ONLY public.mcp_spend
    ADD CONSTRAINT mcp_spend_pkey PRIMARY KEY (audit_id, budget);


ALTER TABLE ONLY public.mcp_tokens
    ADD CONSTRAINT mcp_tokens_pkey PRIMARY KEY (store_id, hash);


ALTER TABLE ONLY public.mcp_usage
    ADD CONSTRAINT mcp_usage_pkey PRIMARY KEY (audit_id, seq, measure);


CREATE INDEX mcp_approvals_binding_idx ON public.mcp_approvals USING btree (store_id, binding);


CREATE INDEX mcp_approvals_denied_idx ON public.mcp_approvals USING btree (store_id, effect_hash) WHERE (status = 'denied'::text);


CREATE INDEX mcp_approvals_status_idx ON public.mcp_approvals USING btree (store_id, status, expires_at);


CREATE INDEX mcp_audit_answer_idx ON public.mcp_audit USING btree (store_id, called_at) WHERE ((answer <> ''::text) AND (form >= 2) AND (substr(answer, 1, 7) <> 'sha256:'::text));


CREATE INDEX mcp_audit_called_idx ON public.mcp_audit USING btree (called_at DESC);


CREATE INDEX mcp_audit_caller_idx ON public.mcp_audit USING btree (store_id, kind, caller, called_at, id);


CREATE INDEX mcp_audit_chain_idx ON public.mcp_audit USING btree (store_id, chain_seq, id) WHERE (kind = 'write'::text);


CREATE INDEX mcp_audit_key_idx ON public.mcp_audit USING btree (store_id, caller, idempotency_key) WHERE (idempotency_key <> ''::text);


CREATE INDEX mcp_audit_outcome_idx ON public.mcp_audit USING btree (store_id, kind, outcome, called_at, id) INCLUDE (tool, caller);


CREATE INDEX mcp_audit_parent_idx ON public.mcp_audit USING btree (store_id, parent_id) WHERE (parent_id > 0);


CREATE INDEX mcp_audit_time_idx ON public.mcp_audit USING btree (store_id, kind, called_at, id);


CREATE INDEX mcp_audit_tool_caller_idx ON public.mcp_audit USING btree (store_id, kind, tool, caller, called_at, id);


CREATE INDEX mcp_audit_tool_idx ON public.mcp_audit USING btree (store_id, kind, tool, called_at, id);


CREATE INDEX mcp_audit_undelivered_idx ON public.mcp_audit USING btree (store_id, caller) WHERE (undelivered <> ''::text);


CREATE INDEX mcp_audit_writes_idx ON public.mcp_audit USING btree (store_id, id) WHERE (kind = 'write'::text);


CREATE INDEX mcp_changes_plan_idx ON public.mcp_changes USING btree (store_id, plan_id, seq) WHERE (plan_id > 0);


CREATE INDEX mcp_changes_time_idx ON public.mcp_changes USING btree (store_id, made_at);


CREATE INDEX mcp_plans_key_idx ON public.mcp_plans USING btree (store_id, caller, idempotency_key);


CREATE INDEX mcp_plans_live_idx ON public.mcp_plans USING btree (store_id, expires_at) WHERE (content <> ''::text);


CREATE INDEX mcp_spend_form_idx ON public.mcp_spend USING btree (store_id, budget, bucket) WHERE (form = 1);


CREATE INDEX mcp_spend_sum_idx ON public.mcp_spend USING btree (store_id, budget, bucket, spent_at, amount, folded);


CREATE INDEX mcp_tokens_expiry_idx ON public.mcp_tokens USING btree (store_id, expires_at);


CREATE INDEX mcp_tokens_grant_idx ON public.mcp_tokens USING btree (store_id, grant_name);


CREATE INDEX mcp_usage_price_idx ON public.mcp_usage USING btree (store_id, price_group, used_at) WHERE (price_group <> ''::text);


CREATE INDEX mcp_usage_record_idx ON public.mcp_usage USING btree (store_id, profile, measure, record, used_at);


CREATE INDEX mcp_usage_reserved_idx ON public.mcp_usage USING btree (store_id, audit_id) WHERE (seq > 0);


CREATE INDEX mcp_usage_sum_idx ON public.mcp_usage USING btree (store_id, profile, measure, used_at, caller, amount, seq, folded) WHERE (folded >= 0);


CREATE STATISTICS public.mcp_audit_filters_stat (mcv) ON tool, outcome, store_id, kind, caller FROM public.mcp_audit;


ALTER TABLE ONLY public.mcp_approvals
    ADD CONSTRAINT mcp_approvals_id_fkey FOREIGN KEY (id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.mcp_changes
    ADD CONSTRAINT mcp_changes_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.mcp_keys
    ADD CONSTRAINT mcp_keys_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.mcp_pauses
    ADD CONSTRAINT mcp_pauses_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.mcp_plans
    ADD CONSTRAINT mcp_plans_id_fkey FOREIGN KEY (id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.mcp_spend
    ADD CONSTRAINT mcp_spend_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE ONLY public.mcp_usage
    ADD CONSTRAINT mcp_usage_audit_id_fkey FOREIGN KEY (audit_id) REFERENCES public.mcp_audit(id) ON DELETE CASCADE;


ALTER TABLE public.mcp_approvals ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_audit ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_changes ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_keys ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_pauses ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_people ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_plans ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_profiles ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_sign_ins ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_spend ENABLE ROW LEVEL SECURITY;

CREATE POLICY mcp_store_scope ON public.mcp_approvals USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_audit USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_changes USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_keys USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_pauses USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_people USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_plans USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_profiles USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_sign_ins USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_spend USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_tokens USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


CREATE POLICY mcp_store_scope ON public.mcp_usage USING ((store_id = current_setting('gocommerce.store_id'::text, true)));


ALTER TABLE public.mcp_tokens ENABLE ROW LEVEL SECURITY;

ALTER TABLE public.mcp_usage ENABLE ROW LEVEL SECURITY;

