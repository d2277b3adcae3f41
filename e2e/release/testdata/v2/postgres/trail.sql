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


INSERT INTO public.mcp_approvals (id, store_id, binding, status, tool, caller, details, requested_at, expires_at, decided_by, note, form, tool_hash, effect_hash, records_hash, effects, effect_hashes) VALUES (8, 'default', 'c26c59312f21146944bd01102a09b4c2', 'approved', 'refund', 'key:agent', '{"summary":"Refund $200.00 of GC-000010 (grace.silva@example.com)","customer":"grace.silva@example.com","undoable":false,"stays":"Money that has gone back cannot be taken again, and the customer is told.","before":{"address":{"city":"Portland","country":"US","line1":"325 Demo Court","name":"Grace Silva","postal_code":"97205","state":"OR"},"created_at":"2026-09-30T10:23:34Z","currency":"USD","discount":{"amount_minor":0,"currency":"USD"},"email":"grace.silva@example.com","fulfillments":[{"carrier":"ups","carrier_name":"UPS","created_at":"2026-10-01T10:23:34Z","id":6,"lines":[{"order_line_id":12,"quantity":150,"sku":"TOTE-001","title":"Canvas Tote Bag"}],"metadata":null,"provider":"manual","status":"delivered","tracking":"1ZSANDBOX000000010","tracking_url":"https://tracking.example.com/ups/1ZSANDBOX000000010"}],"id":10,"language":"en","line_items":[{"id":12,"location_id":1,"metadata":{},"product_id":1,"quantity":150,"shipped_quantity":150,"sku":"TOTE-001","tax":{"amount_minor":0,"rate_bp":0},"title":"Canvas Tote Bag","total":{"amount_minor":600000,"currency":"USD"},"unit_price":{"amount_minor":4000,"currency":"USD"},"variant_id":1}],"metadata":{"notes":"Conference order. Deliver to the loading dock.","purchase_order":"PO-7741"},"name":"Grace Silva","number":"GC-000010","payment_fee":{"amount_minor":0,"currency":"USD"},"payment_provider":"card","payment_reference":"ch_sandbox_000010","payment_status":"paid","phone":"+15035550145","refunded":{"amount_minor":0,"currency":"USD"},"refunds":[],"returns":[],"shipping":{"amount_minor":0,"currency":"USD"},"shipping_method":"Standard","status":"delivered","subtotal":{"amount_minor":600000,"currency":"USD"},"tax":{"amount_minor":0,"currency":"USD"},"tax_inclusive":false,"total":{"amount_minor":600000,"currency":"USD"},"updated_at":"2026-10-04T10:23:34Z"},"record_rights":["orders.read"],"rights":["orders.refund"],"reasons":["this call needs a person''s approval","20000 would pass the budget per_order for 10, which has 10000 of 10000 left"],"arguments":{"amount_minor":20000,"id":10},"request":{"body":{"amount_minor":20000},"input":{"amount_minor":20000,"id":10},"method":"POST","path":"/api/admin/orders/10/refund","service":"orders.refund"},"budgets":[{"name":"per_order","by":"10","amount":20000,"used":0,"max":10000}]}', '2026-12-27 14:19:01.454733+00', '2126-12-03 14:19:01.543875+00', 'cli:root', 'agreed by phone', 2, 'c138132fbfd38044afc1e1b589910123', '4934050c3568e158fc8609d646078d41', '87217341c5b68270de110eb127dc4823', '', '');
INSERT INTO public.mcp_approvals (id, store_id, binding, status, tool, caller, details, requested_at, expires_at, decided_by, note, form, tool_hash, effect_hash, records_hash, effects, effect_hashes) VALUES (10, 'default', 'aa255a55b158be6f6c68991691db0544', 'waiting', 'refund', 'key:agent', '{"summary":"Refund $300.00 of GC-000010 (grace.silva@example.com)","customer":"grace.silva@example.com","undoable":false,"stays":"Money that has gone back cannot be taken again, and the customer is told.","before":{"address":{"city":"Portland","country":"US","line1":"325 Demo Court","name":"Grace Silva","postal_code":"97205","state":"OR"},"created_at":"2026-09-30T10:23:34Z","currency":"USD","discount":{"amount_minor":0,"currency":"USD"},"email":"grace.silva@example.com","fulfillments":[{"carrier":"ups","carrier_name":"UPS","created_at":"2026-10-01T10:23:34Z","id":6,"lines":[{"order_line_id":12,"quantity":150,"sku":"TOTE-001","title":"Canvas Tote Bag"}],"metadata":null,"provider":"manual","status":"delivered","tracking":"1ZSANDBOX000000010","tracking_url":"https://tracking.example.com/ups/1ZSANDBOX000000010"}],"id":10,"language":"en","line_items":[{"id":12,"location_id":1,"metadata":{},"product_id":1,"quantity":150,"shipped_quantity":150,"sku":"TOTE-001","tax":{"amount_minor":0,"rate_bp":0},"title":"Canvas Tote Bag","total":{"amount_minor":600000,"currency":"USD"},"unit_price":{"amount_minor":4000,"currency":"USD"},"variant_id":1}],"metadata":{"notes":"Conference order. Deliver to the loading dock.","purchase_order":"PO-7741"},"name":"Grace Silva","number":"GC-000010","payment_fee":{"amount_minor":0,"currency":"USD"},"payment_provider":"card","payment_reference":"ch_sandbox_000010","payment_status":"paid","phone":"+15035550145","refunded":{"amount_minor":0,"currency":"USD"},"refunds":[],"returns":[],"shipping":{"amount_minor":0,"currency":"USD"},"shipping_method":"Standard","status":"delivered","subtotal":{"amount_minor":600000,"currency":"USD"},"tax":{"amount_minor":0,"currency":"USD"},"tax_inclusive":false,"total":{"amount_minor":600000,"currency":"USD"},"updated_at":"2026-10-04T10:23:34Z"},"record_rights":["orders.read"],"rights":["orders.refund"],"reasons":["this call needs a person''s approval","30000 would pass the budget per_order for 10, which has 10000 of 10000 left"],"arguments":{"amount_minor":30000,"id":10},"request":{"body":{"amount_minor":30000},"input":{"amount_minor":30000,"id":10},"method":"POST","path":"/api/admin/orders/10/refund","service":"orders.refund"},"budgets":[{"name":"per_order","by":"10","amount":30000,"used":0,"max":10000}]}', '2026-12-27 14:19:01.951931+00', '2126-12-03 14:19:01.966675+00', '', '', 2, 'c138132fbfd38044afc1e1b589910123', 'e10c548cfff828b92ff7986e986444ee', '87217341c5b68270de110eb127dc4823', '', '');


INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (2, 'order', '{"id": 6}', 'ok', NULL, '2026-12-27 14:18:59.951125+00', 'default', 'read', 'key:agent', 'cli', '', '', 3, NULL, 0, '', '', '', '', '', '', '', 0, 0, '', 1, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (3, 'order', '{"id": 999999}', 'error', 'not_found: order 999999 not found', '2026-12-27 14:19:00.194357+00', 'default', 'read', 'key:agent', 'cli', '', 'not_found', 2, NULL, 0, '', '', '', '', '', '', '', 0, 0, '', 1, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (9, 'approvals.approve', '{"id": 8, "note": "agreed by phone", "tool": "refund"}', 'ok', NULL, '2026-12-27 14:19:01.82769+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 7, 8, '61d18464987f9d2c29a7d20d4a12de3176d5100e3b6c60a2499b298a749a82c5', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (25, 'audit.resolve', '{"id": 24, "outcome": "error"}', 'ok', NULL, '2026-12-27 14:19:05.683672+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 23, 24, '57b28c0200d99e8a3e8f1da4361df3bb0c2dfb1bf30c38dc80441aeb9c786efc', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (19, 'audit.undo', '{"row": 18}', 'ok', NULL, '2026-12-27 14:19:04.733371+00', 'default', 'write', 'cli:root', 'cli', '', '', 48, NULL, 0, '', '', '', '', '', 'undo', '', 18, 20, '3898daffda642d88aa569707f95a15e74a38aadf69e5a492477ea08f572dc125', 2, 'Change the price of TRAY-001 from $57.00 to $56.00', '', '', 0, 18, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (20, 'audit.undo', '{"input": {"id": 4, "product_id": 4, "price_minor": 5600}, "service": "variants.update"}', 'ok', NULL, '2026-12-27 14:19:04.767717+00', 'default', 'write', 'cli:root', 'cli', '', '', 9, NULL, 0, '', '', '', '', '', 'exclusive f2ed2e168fa66fc5d63d51f9ba47b25a 040d1f31f4220e8cff26570fb9d49866', '', 17, 18, '89727373dda952e80ddc4964ee4992aa8920574092f8adfe06e6aa0b2111a317', 2, 'Change the price of TRAY-001 from $57.00 to $56.00', 'variant 4', '', 19, 18, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (15, 'grants.create', '{"name": "grant:app-ux6tqh", "client": "App", "rights": [], "profile": "capped", "read_only": false, "expires_at": "2027-01-26T14:19:03Z", "allow_tools": []}', 'ok', NULL, '2026-12-27 14:19:03.064326+00', 'default', 'write', 'token', 'oauth', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 13, 14, '9c3b8074efa154b4f2104a485ae5cd43a500b6c6f192902bbf3e4b2038a3d0b5', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (1, 'keys.create', '{"name": "agent", "rights": ["orders.read", "orders.refund"], "profile": "", "read_only": false, "expires_at": "2126-12-03T14:18:59Z", "allow_tools": []}', 'ok', NULL, '2026-12-27 14:18:59.636745+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 1, 0, '012b84659c7aa6eed15a54c47998880e917b1a4b39ff408b150fa15760adbb61', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (11, 'keys.create', '{"name": "capped", "rights": [], "profile": "capped", "read_only": false, "expires_at": "2126-12-03T14:19:02Z", "allow_tools": []}', 'ok', NULL, '2026-12-27 14:19:02.120739+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 9, 10, '20e138be17890a6f719b3d16c515a39c77688c23d023b46e5ca1be05837652ca', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (12, 'keys.create', '{"name": "paused", "rights": [], "profile": "capped", "read_only": false, "expires_at": "2126-12-03T14:19:02Z", "allow_tools": []}', 'ok', NULL, '2026-12-27 14:19:02.382401+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 10, 11, 'f84fa6ac1fbb247372dd328e7376b0e0600850c58c9eb87909143c1570e0e470', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (16, 'keys.create', '{"name": "planner", "rights": ["catalog.read", "catalog.write", "inventory.write"], "profile": "", "read_only": false, "expires_at": "2126-12-03T14:19:03Z", "allow_tools": []}', 'ok', NULL, '2026-12-27 14:19:03.196886+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 14, 15, '7a427798c191b2657831cf766b99668ae249beac771432ddc2ec36aae42737e0', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (14, 'keys.pause', '{"caller": "key:paused"}', 'ok', NULL, '2026-12-27 14:19:02.820252+00', 'default', 'write', 'cli:root', 'cli', '', '', 0, NULL, 0, '', '', '', '', '', '', '', 12, 13, '84065b1213fbe4b43ca6db832758cb4925cd5c1c37f23ca04f0f8a160c4096fc', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (17, 'price', '{"id": 2, "price_minor": 2500}', 'ok', NULL, '2026-12-27 14:19:03.416112+00', 'default', 'write', 'key:planner', 'cli', '', '', 33, NULL, 0, '', '', '', 'v2:c6dbefeb01b602b3c77199b1f6263a88:c4c899fbe977dbcbb51b85aa6f419e80', '', 'shared 924851003e64a697082962b2f664782b ea1880ff57111bc7efa444f80b46bff4 9a801d6f1a055d00b569703aa7559ce4', '', 15, 16, 'a5381f9207f04685a67bb723f7e97f1a9df159516015a2a00040c932c5caaeb9', 2, 'Change the price of MUG-001 from $24.00 to $25.00', 'variant 2', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (18, 'price', '{"id": 4, "price_minor": 5700}', 'ok', NULL, '2026-12-27 14:19:03.761594+00', 'default', 'write', 'key:planner', 'cli', '', '', 66, NULL, 0, '', '', '', 'v2:2501a51f440010375f06e990279412fd:5debfba4cfd196176cebdca94a2233c6', '', 'shared f2ed2e168fa66fc5d63d51f9ba47b25a 17a757dc97543861c373ee062b183bd2 040d1f31f4220e8cff26570fb9d49866', '', 16, 17, '53823a4ab92868836ea47f26c4262414ddf1e2b1d0227519915c49af35814186', 2, 'Change the price of TRAY-001 from $56.00 to $57.00', 'variant 4', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (4, 'refund', '{"id": 6, "reason": "Größe ✓ ''quoted''", "amount_minor": 6000, "idempotency_key": "first"}', 'ok', NULL, '2026-12-27 14:19:00.37639+00', 'default', 'write', 'key:agent', 'cli', '', '', 46, NULL, 0, '', '', 'first', 'v2:688d06b902218c920496459b299544a0:3095721b8537f5b65bf0a32fdeae3068', 'adc251c211553acd32473801a9f66794:v2', 'shared 971e36c6c6686433cad386ddab5f0810 d27f98e5219d92913cd26fb8535f3009', '{"refunded_minor":6000}', 2, 1, '07bc7427e3ef1b76c9cdeeb0e48682a7bc8083ebddb72db65cec9010481ce5a4', 2, 'Refund $60.00 of order 6', 'order 6', '', 0, 0, '', '2026-12-27 14:19:00.659386+00', '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (5, 'refund', '{"id": 6, "reason": "Größe ✓ ''quoted''", "amount_minor": 6000, "idempotency_key": "first"}', 'replayed', NULL, '2026-12-27 14:19:00.643625+00', 'default', 'write', 'key:agent', 'cli', '', 'row_4', 8, NULL, 0, '', '', 'first', 'v2:688d06b902218c920496459b299544a0:3095721b8537f5b65bf0a32fdeae3068', '', '', '', 3, 4, '929e7843f459517a2313f1b42b69eed088d76dc63e881ab3357d9ccd3e263d24', 2, '', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (6, 'refund', '{"id": 7, "amount_minor": 100}', 'error', 'conflict: payment method "cod" does not support refunds', '2026-12-27 14:19:00.883719+00', 'default', 'write', 'key:agent', 'cli', '', 'conflict', 30, NULL, 0, '', '', '', 'v2:0704ed69be9fe526d2f74eb4b457bd08:a44e57eedcdf3e1a79d4d0bdd7a7c446', '98b2a69083d1f7f695f0e59fd1acc611:v2', 'shared 638b04ea59a8dc4325f1107b7d6f397f 629f753edd36b11179359c72731d8236', '', 4, 5, '6b39d7a26d054d5d6443de11f4d250b6e4650756577e378fb72f5a6e883d484e', 2, 'Refund $1.00 of order 7', 'order 7', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (7, 'refund', '{"id": 6, "dry_run": true, "amount_minor": 100}', 'dry_run', NULL, '2026-12-27 14:19:01.12794+00', 'default', 'write', 'key:agent', 'cli', '', 'would_run', 44, NULL, 0, '', '', '', 'v2:7cd323df3a2eea344707e124935aec18:26da321bff7686c5bcba2b7a3998bfe3', '', '', '', 5, 6, '88f5b847fa0d4602ecf99fb9636de81f7e882f19eb7a6248c4120d8f5886a0d2', 2, 'Refund $1.00 of GC-000006', 'order 6', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (8, 'refund', '{"id": 10, "amount_minor": 20000}', 'held', 'this call needs a person''s approval; 20000 would pass the budget per_order for 10, which has 10000 of 10000 left', '2026-12-27 14:19:01.454733+00', 'default', 'write', 'key:agent', 'cli', '', 'approval', 0, NULL, 8, '', '', '', 'v2:1b4acd9c4f173a2ee64cc08806cea4c6:3652b8cf85e2a2dc0cd863e9096e6fd3', '4934050c3568e158fc8609d646078d41:v2', '', '', 6, 7, '20b06d8e63fb9a389e64705c6e94d7c2a64fe1dfd6bdf6d235f38d1735468cee', 2, 'Refund $200.00 of GC-000010', 'order 10', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (10, 'refund', '{"id": 10, "amount_minor": 30000}', 'held', 'this call needs a person''s approval; 30000 would pass the budget per_order for 10, which has 10000 of 10000 left', '2026-12-27 14:19:01.951931+00', 'default', 'write', 'key:agent', 'cli', '', 'approval', 0, NULL, 10, '', '', '', 'v2:8d35d97964a27feab7d80bef71766c30:86a3d308eb40b35b920c221386e860bc', 'e10c548cfff828b92ff7986e986444ee:v2', '', '', 8, 9, 'd754eb1a565fa6e0681940f62806f0e5fdda8f681871762eaf5994715d65114a', 2, 'Refund $300.00 of GC-000010', 'order 10', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (24, 'refund', '{"id": 3, "amount_minor": 100}', 'error', 'outcome unknown: store_bad_reply: the store''s answer (HTTP 502) is not the admin API''s JSON. The change may or may not have been made, and it was not retried. Read the record to check before you repeat it. This call is row 24 of the trail.', '2026-12-27 14:19:05.41704+00', 'default', 'write', 'key:agent', 'cli', '', 'no_answer', 47, '2026-12-27 14:20:35.459752+00', 0, '', 'cli:root', '', 'v2:3bc01fa4b544f696b3aab91d3f15c199:edba6b99b92cfbf9ce779294e29f1d6f', '09ccb1d98c89b89ffed394d59e562ee0:v2', 'shared 49264200d2569f65b1dd6ffb6ae7ef27 806adf33417a285529abbd3695861cc4', '', 22, 21, '7c9c909b5511585a12e084ade4ca312cf10959a67fa243c555f6390516ed54f0', 2, 'Refund $1.00 of order 3', 'order 3', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (26, 'refund', '{"id": 5, "amount_minor": 200}', 'unknown', 'outcome unknown: store_bad_reply: the store''s answer (HTTP 502) is not the admin API''s JSON. The change may or may not have been made, and it was not retried. Read the record to check before you repeat it. This call is row 26 of the trail.', '2026-12-27 14:19:05.897662+00', 'default', 'write', 'key:agent', 'cli', '', 'no_answer', 30, '2026-12-27 14:20:35.917976+00', 0, '', '', '', 'v2:985dead7b787bd9eabc4cb13b1b17c76:226d447b90fe0248b058c087ce3e5143', '1412c870acac6cc17fb54fb277179295:v2', 'shared 07cd80ab38daceef41ddd1f418dcc295 ccceda0ff358046921b856a8dc96b355', '', 24, 25, '6734bd0a9315a350f40bcd1b032b94042796d9ba42fd1635bb8bf6629f1fe084', 2, 'Refund $2.00 of order 5', 'order 5', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (27, 'refund', '{"id": 4, "amount_minor": 300}', 'pending', NULL, '2026-12-27 14:19:06.148851+00', 'default', 'write', 'key:agent', 'cli', '', '', 0, '2026-12-27 14:20:36.169419+00', 0, '', '', '', 'v2:5ab77f3f40187f56579f0676fe361090:7fffca4ffd9a59dc145cdcf4dcf22da5', '5761ee2595aa85741790ead27a9804b1:v2', 'shared 1fc64b9e57a417800a47cd693f64e241 f1fb9e76d9ab9842d311161b3fab3c2b', '', 0, 0, '', 2, 'Refund $3.00 of order 4', 'order 4', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (13, 'refund', '{"id": 3, "amount_minor": 700}', 'ok', NULL, '2026-12-27 14:19:02.618437+00', 'default', 'write', 'key:capped', 'cli', '', '', 76, NULL, 0, '', '', '', 'v2:c21d4899a1e69f70ff0f86abce262fed:8a1690b2ade1e95e2407d7d22f674db5', '8f525465edd548106f53b50da449d425:v2', 'exclusive 49264200d2569f65b1dd6ffb6ae7ef27 806adf33417a285529abbd3695861cc4', '', 11, 12, '45946961567766b6a265fa0ab481878c5751ac9a058885218d3e1cfd6453b1fb', 2, 'Refund $7.00 of GC-000003', 'order 3', 'capped', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (21, 'restock', '{"id": 3, "units": 7, "idempotency_key": "delivery"}', 'partial', '1 of 2 changes were made (row 21 of the trail). Failed: Change the price of MARK-001 from $12.00 to $13.20 (conflict: prices are frozen). To carry on, repeat this call with the idempotency_key "delivery" within 24 hours. Another idempotency key would start afresh, and make the finished changes a second time.', '2026-12-27 14:19:05.072038+00', 'default', 'write', 'key:planner', 'cli', '', 'conflict', 96, NULL, 0, '', '', 'delivery', 'v2:f5ef24c21e2476eeca2d542b02cfa9a1:0e7269e58874aa134d5d57aab95ed7ae', '6de0a25df4159ef2fa90a577fb0fadc2:v2', 'plan', '', 21, 23, '8ff744fb015c5ba0ce9e3fd99746b43013655ad26e11c1f81a8a59f7a37ab988', 2, '2 changes: Add 7 to the stock of MARK-001; Change the price of MARK-001 from $12.00 to $13.20', '', '', 0, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (22, 'restock', '{"input": {"id": 3, "adjust": 7}, "service": "inventory.update"}', 'ok', NULL, '2026-12-27 14:19:05.131458+00', 'default', 'write', 'key:planner', 'cli', '', '', 12, NULL, 0, '', '', '', '', '03b5ed5f3e0b9df0abff80449b5d424d:v2', 'exclusive e0acee586cbe2f4edadad09d60ecd061 bd3dd7ca3f05b1a7b470503de39c0e00', '', 19, 19, 'a8610ef4dc072d7720adfdc7d74516c50061c0f4aca9a7c85918f8ae3a33e2be', 2, 'Add 7 to the stock of MARK-001', 'variant 3', '', 21, 0, '', NULL, '');
INSERT INTO public.mcp_audit (id, tool, arguments, outcome, detail, called_at, store_id, kind, caller, transport, client, reason, duration_ms, deadline, approval_id, approved_by, resolved_by, idempotency_key, call_hash, request_hash, subject, answer, chain_seq, chain_prev, chain_hash, form, summary, record, profile, parent_id, undoes, undelivered, undelivered_until, mask) VALUES (23, 'restock', '{"input": {"id": 3, "price_minor": 1320}, "service": "variants.update"}', 'error', 'conflict: prices are frozen', '2026-12-27 14:19:05.152184+00', 'default', 'write', 'key:planner', 'cli', '', 'conflict', 11, NULL, 0, '', '', '', '', '', 'exclusive e0acee586cbe2f4edadad09d60ecd061 bd3dd7ca3f05b1a7b470503de39c0e00 5b603d26c345d647d630f8f667d52b15', '', 20, 22, '5f26b664171ae48d352e776053cc19e7dbdd8930baa5fffde32bbe63ec375db0', 2, 'Change the price of MARK-001 from $12.00 to $13.20', 'variant 3', '', 21, 0, '', NULL, '');


INSERT INTO public.mcp_binding (scope, url, store_id) VALUES ('default', 'http://127.0.0.1:28417', '');


INSERT INTO public.mcp_changes (audit_id, store_id, plan_id, seq, step, reply, reversal, undone_by, made_at) VALUES (17, 'default', 0, 0, 0, '', '{"service":"variants.update","input":{"id":2,"product_id":2},"restores":{"price_minor":2400},"left":{"price_minor":2500}}', 0, '2026-12-27 14:19:03.44663+00');
INSERT INTO public.mcp_changes (audit_id, store_id, plan_id, seq, step, reply, reversal, undone_by, made_at) VALUES (18, 'default', 0, 0, 0, '', '{"service":"variants.update","input":{"id":4,"product_id":4},"restores":{"price_minor":5600},"left":{"price_minor":5700}}', 20, '2026-12-27 14:19:03.819928+00');
INSERT INTO public.mcp_changes (audit_id, store_id, plan_id, seq, step, reply, reversal, undone_by, made_at) VALUES (22, 'default', 21, 1, 0, '{"id":3,"product_id":3,"sku":"MARK-001","price":{"amount_minor":1200,"currency":"USD"},"taxable":true,"requires_shipping":true,"options":[],"label":"","stock_on_hand":10,"stock_reserved":0,"available":10,"track_inventory":true,"continue_selling":false,"active":true,"dimensions":{},"position":0,"metadata":{}}', '{"service":"inventory.update","input":{"adjust":-7,"id":3}}', 0, '2026-12-27 14:19:05.137958+00');


INSERT INTO public.mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at, profile, client_id, client_name) VALUES ('default', 'agent', 1, 'c4a4842a7eba45b4ad77020008174e9bd1e625a106a6715907577ca309c65119', 'orders.read orders.refund', '', false, 'cli:root', '2026-12-27 14:18:59.636745+00', '2126-12-03 14:19:03.169707+00', NULL, '', '', '');
INSERT INTO public.mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at, profile, client_id, client_name) VALUES ('default', 'capped', 11, '1e1873e0d8d601e49af0d76a4cf865361ce5f31d0d23b2d688b1d5a4c10b69a8', '', '', false, 'cli:root', '2026-12-27 14:19:02.120739+00', '2126-12-03 14:19:03.169707+00', NULL, 'capped', '', '');
INSERT INTO public.mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at, profile, client_id, client_name) VALUES ('default', 'grant:app-ux6tqh', 15, '237093a120e25fcad095b70b96f74a50b771fdfb84929775d269a32a3902bab3', '', '', false, 'token', '2026-12-27 14:19:03.064326+00', '2126-12-03 14:19:03.169707+00', NULL, 'capped', 'mcc_eyJjbGllbnRfbmFtZSI6IkFwcCIsInJlZGlyZWN0X3VyaXMiOlsiaHR0cHM6Ly9hcHAuZXhhbXBsZS9jYWxsYmFjayJdfQ', 'App');
INSERT INTO public.mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at, profile, client_id, client_name) VALUES ('default', 'paused', 12, 'b59686f51879926b78512fbbf8c8eb2b2bf9b06e8030fde1fe649eda912f27aa', '', '', false, 'cli:root', '2026-12-27 14:19:02.382401+00', '2126-12-03 14:19:03.169707+00', NULL, 'capped', '', '');
INSERT INTO public.mcp_keys (store_id, name, audit_id, hash, rights, allow_tools, read_only, created_by, created_at, expires_at, revoked_at, profile, client_id, client_name) VALUES ('default', 'planner', 16, 'e1c15b083623e88760e4b09645bbeae4979e414ab1392d289e2a8bcf90ceed41', 'catalog.read catalog.write inventory.write', '', false, 'cli:root', '2026-12-27 14:19:03.196886+00', '2126-12-03 14:19:03.169707+00', NULL, '', '', '');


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


INSERT INTO public.mcp_pauses (store_id, caller, audit_id) VALUES ('default', 'key:paused', 14);


INSERT INTO public.mcp_plans (id, store_id, caller, idempotency_key, call_hash, tool_hash, content, finished, approval_id, run_id, active_at, expires_at) VALUES (21, 'default', 'key:planner', 'delivery', 'v2:f5ef24c21e2476eeca2d542b02cfa9a1:0e7269e58874aa134d5d57aab95ed7ae', '08b89e56e673535faf7ff495d2bdb4d7', '{"args":{"id":3,"units":7},"lookups":{"variant":{"active":true,"available":3,"continue_selling":false,"dimensions":{},"id":3,"label":"","metadata":{},"options":[],"position":0,"price":{"amount_minor":1200,"currency":"USD"},"product_id":3,"requires_shipping":true,"sku":"MARK-001","stock_on_hand":3,"stock_reserved":0,"taxable":true,"track_inventory":true}},"reads":{"5b603d26c345d647d630f8f667d52b15":{"category":{"full_name":"Stationery","id":5,"slug":"stationery","title":"Stationery"},"collections":[],"created_at":"2026-08-29T14:18:48Z","currency":"USD","description":"The Brass Bookmark, made in small batches by Tern & Finch for everyday use.","id":3,"metadata":{},"options":[],"product_type":"Stationery","sample":false,"seo_description":"","seo_title":"","slug":"brass-bookmark","status":"active","tags":["gift","outdoor"],"title":"Brass Bookmark","updated_at":"2026-08-29T14:18:48Z","variants":[{"active":true,"available":3,"continue_selling":false,"dimensions":{},"id":3,"label":"","metadata":{},"options":[],"position":0,"price":{"amount_minor":1200,"currency":"USD"},"product_id":3,"requires_shipping":true,"sku":"MARK-001","stock_on_hand":3,"stock_reserved":0,"taxable":true,"track_inventory":true}],"vendor":"Tern & Finch"},"bd3dd7ca3f05b1a7b470503de39c0e00":{"active":true,"available":3,"continue_selling":false,"dimensions":{},"id":3,"label":"","metadata":{},"options":[],"position":0,"price":{"amount_minor":1200,"currency":"USD"},"product_id":3,"requires_shipping":true,"sku":"MARK-001","stock_on_hand":3,"stock_reserved":0,"taxable":true,"track_inventory":true}},"effects":[{"step":0,"input":{"adjust":7,"id":3}},{"step":1,"input":{"id":3,"price_minor":1320}}]}', false, 0, 21, '2026-12-27 14:19:05.124016+00', '2126-12-04 14:19:05.124016+00');


INSERT INTO public.mcp_profiles (store_id, name, powers) VALUES ('default', 'capped', '{"name":"capped","tools":[{"name":"order","service":"orders.get","rights":["orders.read"],"parts":{"arguments":"626be9c93090d76ab5f5b621588d10ae","idempotent":"true","input":"7ba64fad13e7962ebc1958409db0c390","lookups":"74234e98afe7498fb5daf1f36ac2d78a","naming":"74234e98afe7498fb5daf1f36ac2d78a","result":"2fad08d962f2cf37b861b22d4dc762b6","steps":"74234e98afe7498fb5daf1f36ac2d78a"},"lasts":86400000000000},{"name":"refund","service":"orders.refund","mutating":true,"rights":["orders.refund"],"parts":{"arguments":"ea971cdfa458b1d527272a6135a6ec05","idempotent":"false","input":"4d8514587092d50f9436deaed0b15126","lookups":"74234e98afe7498fb5daf1f36ac2d78a","naming":"74234e98afe7498fb5daf1f36ac2d78a","result":"76a926f89bd487dd94306b26f27d7103","steps":"74234e98afe7498fb5daf1f36ac2d78a"},"budgets":[{"name":"per_order","amount":"args.amount_minor","by":"args.id","max":10000,"approvable":true}],"approval":"args.amount_minor > 10000","lasts":3153600000000000000}],"rights":["orders.read","orders.refund"],"limits":[{"measure":"refunded","amounts":[{"amount_minor":1000,"currency":"USD"}]}]}');


INSERT INTO public.mcp_spend (audit_id, store_id, budget, bucket, amount, spent_at, form, folded) VALUES (13, 'default', 'per_order', '3', 700, '2026-12-27 14:19:02.676607+00', 2, 0);
INSERT INTO public.mcp_spend (audit_id, store_id, budget, bucket, amount, spent_at, form, folded) VALUES (27, 'default', 'per_order', '4', 300, '2026-12-27 14:19:06.170361+00', 2, 0);
INSERT INTO public.mcp_spend (audit_id, store_id, budget, bucket, amount, spent_at, form, folded) VALUES (26, 'default', 'per_order', '5', 200, '2026-12-27 14:19:05.922706+00', 2, 0);
INSERT INTO public.mcp_spend (audit_id, store_id, budget, bucket, amount, spent_at, form, folded) VALUES (4, 'default', 'per_order', '6', 6000, '2026-12-27 14:19:00.413271+00', 2, 0);


INSERT INTO public.mcp_tokens (store_id, hash, kind, grant_name, issuer, sealed, consent, uses, used_at, expires_at) VALUES ('default', '3ed4840c79d6adbe76210088474310896919ec7c1a176a5ad5fdc7dc4320158d', 'code', 'grant:app-ux6tqh', 'https://agents.example', 'wOv2ctfplBwK88zLMt4Z0CGbFuX7k8c4d7Qwok6v91mRjJXpFCbEXX9puLXA3H/yasBc7Q6mfGVF3avmAIA', '{"grant":{"name":"grant:app-ux6tqh","profile":"capped","rights":null,"allow_tools":null,"read_only":false,"created_by":"token","created_at":"0001-01-01T00:00:00Z","expires_at":"0001-01-01T00:00:00Z","client_id":"mcc_eyJjbGllbnRfbmFtZSI6IkFwcCIsInJlZGlyZWN0X3VyaXMiOlsiaHR0cHM6Ly9hcHAuZXhhbXBsZS9jYWxsYmFjayJdfQ","client_name":"App"},"redirect_uri":"https://app.example/callback","code_challenge":"7w_YNF9DSfIdPf_pRjSq646_kPr-2-o9NAl16JGghdM"}', 1, '2026-12-27 14:19:03.088173+00', '2026-12-27 14:20:03.054063+00');
INSERT INTO public.mcp_tokens (store_id, hash, kind, grant_name, issuer, sealed, consent, uses, used_at, expires_at) VALUES ('default', 'dce6109944dbc487b2566fd54f574cfdd7705c56e0b32d81ec3625ba4d71f854', 'access', 'grant:app-ux6tqh', 'https://agents.example', 'z5YpEvD01wPcry58PFUAe+WSWNQYFXrhk3F5UlloISrm/krWV3kX9jUNk8syNRprL6ZdVp2vemm4YCeEl/U', '', 0, NULL, '2126-12-03 14:19:03.169707+00');
INSERT INTO public.mcp_tokens (store_id, hash, kind, grant_name, issuer, sealed, consent, uses, used_at, expires_at) VALUES ('default', '1f936a9a75f8c95e25d251c7b233e0e21926486c299488fea0ed2b05c2c06c4e', 'refresh', 'grant:app-ux6tqh', 'https://agents.example', 'uuOWBPnKKpKys+AggkrzPtZaLBWv2NtwiJCOMNcwLyeJ5QUxrl0uyKpwwzXWeEIvD6eNNvhiUbjnITpYvYI', '', 0, NULL, '2126-12-03 14:19:03.169707+00');


INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (13, 'default', 'capped', 'key:capped', 'changes', '49264200d2569f65b1dd6ffb6ae7ef27', 1, 0, 0, '', false, '2026-12-27 14:19:02.685382+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (13, 'default', 'capped', 'key:capped', 'messages', '49264200d2569f65b1dd6ffb6ae7ef27', 1, 0, 0, '', false, '2026-12-27 14:19:02.685386+00', 0, 0);
INSERT INTO public.mcp_usage (audit_id, store_id, profile, caller, measure, record, amount, price_from, price_to, price_group, price_new, used_at, seq, folded) VALUES (13, 'default', 'capped', 'key:capped', 'refunded', '49264200d2569f65b1dd6ffb6ae7ef27', 700, 0, 0, '', false, '2026-12-27 14:19:02.685387+00', 0, 0);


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


CREATE INDEX mcp_usage_price_idx ON public.mcp_usage USING btree (store_id, profile, price_group, used_at) WHERE (price_group <> ''::text);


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

