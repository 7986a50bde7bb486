using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityPose = UnityEngine.Pose;

namespace Talus.Unity
{
    /// <summary>
    /// Bones that are both read as animation and written as a result. Where no animation has overwritten
    /// the last result, it must not be taken for one.
    /// </summary>
    internal sealed class BoneSet
    {
        private readonly UnityPose[] animated;
        private readonly UnityPose[] written;
        private bool hasWritten;

        public BoneSet(Transform[] bones)
        {
            Bones = bones;
            (animated, written) = (new UnityPose[bones.Length], new UnityPose[bones.Length]);
            ParentsFirst = Enumerable.Range(0, bones.Length).OrderBy(at => bones[at].Depth()).ToArray();
        }

        public Transform[] Bones { get; }

        public int[] ParentsFirst { get; }

        public static Transform[] Sorted(IEnumerable<Transform> bones) =>
            bones.Where(bone => bone != null).Distinct().OrderBy(bone => bone.Depth()).ToArray();

        /// <summary>Finds a file's bones below a model.</summary>
        public static Transform[] Named(Transform model, int count, Func<uint, string> nameOf)
        {
            var byName = model.GetComponentsInChildren<Transform>(true).ToLookup(bone => bone.name);
            Transform Find(string name) => byName[name].FirstOrDefault()
                ?? throw new InvalidOperationException($"its file has a bone \"{name}\", but nothing below it does");
            return Enumerable.Range(0, count).Select(at => Find(nameOf((uint)at))).ToArray();
        }

        /// <summary>The place of the nearest of <paramref name="bones"/> above one of them.</summary>
        public static uint ParentOf(Transform[] bones, int bone)
        {
            for (var above = bones[bone].parent; above != null; above = above.parent)
            {
                var at = Array.IndexOf(bones, above);
                if (at >= 0) return (uint)at;
            }
            return Constants.NoIndex;
        }

        /// <summary>Puts the bones in their animated pose. False if one has been destroyed.</summary>
        public bool Rewind()
        {
            var isWhole = true;
            for (var at = 0; at < Bones.Length; at++)
            {
                if (Bones[at] == null)
                {
                    isWhole = false;
                    continue;
                }
                Bones[at].GetLocalPositionAndRotation(out var position, out var rotation);
                if (!hasWritten || !position.Equals(written[at].position)) animated[at].position = position;
                if (!hasWritten || !rotation.Equals(written[at].rotation)) animated[at].rotation = rotation;
                // Writing the same pose could round it, and so hide it from another set with this bone.
                if (animated[at].Is(new UnityPose(position, rotation))) continue;
                Bones[at].SetLocalPositionAndRotation(animated[at].position, animated[at].rotation);
            }
            hasWritten = false;
            return isWhole;
        }

        /// <summary>Call it after writing a result.</summary>
        public void Remember()
        {
            for (var at = 0; at < Bones.Length; at++)
            {
                Bones[at].GetLocalPositionAndRotation(out written[at].position, out written[at].rotation);
            }
            hasWritten = true;
        }
    }
}
