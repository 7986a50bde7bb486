using NUnit.Framework;
using UnityEngine;

namespace Talus.Unity.Tests
{
    /// <summary>A world for each test, with all that the test makes below it.</summary>
    public abstract class WorldFixture
    {
        protected const float G = 9.8f;

        protected TalusWorld Stage { get; private set; }

        [SetUp]
        public void MakeWorld() => Stage = new GameObject("World").AddComponent<TalusWorld>();

        [TearDown]
        public void DestroyWorld() => Object.DestroyImmediate(Stage.gameObject);

        protected static void AssertNear(Vector3 expected, Vector3 actual, float tolerance) =>
            Assert.IsTrue(Vector3.Distance(expected, actual) <= tolerance,
            $"{actual} is not within {tolerance} of {expected}.");

        protected GameObject Place(float x, float y, float z, Component parent = null)
        {
            var made = new GameObject("Thing");
            made.transform.position = new Vector3(x, y, z);
            made.transform.SetParent(parent != null ? parent.transform : Stage.transform);
            return made;
        }

        /// <summary>A box of one metre.</summary>
        protected TalusBody Crate(float x, float y, float z, Motion motion = Motion.Dynamic, Component parent = null)
        {
            var body = Place(x, y, z, parent).AddComponent<TalusBody>();
            body.gameObject.AddComponent<TalusBoxCollider>();
            body.motion = motion;
            return body;
        }

        /// <summary>Its top is at a height of zero.</summary>
        protected TalusBoxCollider Floor()
        {
            var floor = Place(0, -0.5f, 0).AddComponent<TalusBoxCollider>();
            floor.size = new Vector3(100, 1, 100);
            return floor;
        }

        /// <summary>A cube with a mesh, and no collider of Unity's.</summary>
        protected GameObject Block(Vector3 position, Vector3 size)
        {
            var block = GameObject.CreatePrimitive(PrimitiveType.Cube);
            Object.DestroyImmediate(block.GetComponent<UnityEngine.Collider>());
            block.transform.SetParent(Stage.transform);
            (block.transform.position, block.transform.localScale) = (position, size);
            return block;
        }

        /// <summary>Steps at 50 Hz, within one frame.</summary>
        protected void Simulate(float seconds)
        {
            for (var step = 0; step < Mathf.Round(seconds * 50); step++) Stage.Step(0.02f);
        }

        /// <summary>Of the first thing below 50 m, or NaN.</summary>
        protected float HeightAt(float x, float z) =>
            Stage.Raycast(new Vector3(x, 50, z), Vector3.down, out var hit) ? hit.Point.y : float.NaN;
    }
}
