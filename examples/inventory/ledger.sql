-- Invented data. A purchase has a supplier and a sale has a buyer.
CREATE TABLE movements (
    document  TEXT PRIMARY KEY,
    date      TEXT NOT NULL,
    warehouse TEXT NOT NULL,
    item      TEXT NOT NULL,
    quantity  INTEGER NOT NULL CHECK (quantity > 0),
    supplier  TEXT,
    buyer     TEXT,
    CHECK ((supplier IS NULL) <> (buyer IS NULL))
);

INSERT INTO movements (document, date, warehouse, item, quantity, supplier) VALUES
    ('P-101', '2019-11-12', 'Riverside', 'Oak desk',   10, 'Imaginary Timber Works'),
    ('P-102', '2019-12-09', 'Riverside', 'Desk lamp',  40, 'Fictional Workshop'),
    ('P-103', '2020-01-20', 'Riverside', 'Oak desk',    6, 'Imaginary Timber Works'),
    ('P-104', '2020-02-03', 'Riverside', 'Pine shelf', 12, 'Imaginary Timber Works'),
    ('P-105', '2020-02-18', 'Hilltop',   'Oak desk',    5, 'Fictional Workshop'),
    ('P-106', '2020-03-05', 'Riverside', 'Oak desk',    4, 'Imaginary Timber Works'),
    ('P-107', '2020-06-15', 'Riverside', 'Oak desk',    8, 'Fictional Workshop');

INSERT INTO movements (document, date, warehouse, item, quantity, buyer) VALUES
    ('S-201', '2019-12-03', 'Riverside', 'Oak desk',    4, 'Make-Believe Library'),
    ('S-202', '2020-01-27', 'Riverside', 'Desk lamp',  15, 'Make-Believe Library'),
    ('S-203', '2020-02-14', 'Riverside', 'Oak desk',    3, 'Fairy-Tale School'),
    ('S-204', '2020-07-01', 'Riverside', 'Oak desk',    9, 'Make-Believe Library');
