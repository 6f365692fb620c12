export const testClass = (body, module = '') => ({
  [`${module}src/test/java/TillTest.java`]: `import org.junit.*;\npublic class TillTest { ${body} }\n`,
});

export const PASSING = '@Test public void adds() {}';
export const MIXED = `${PASSING} @Test public void rounds() { Assert.fail(); } @Ignore @Test public void later() {}`;
export const EXITING = '@Test public void exits() { System.exit(0); }';
export const UNPREPARED = `${PASSING} @BeforeClass public static void prepare() { throw new Error(); }`;
