using System;
using System.Collections.Generic;
using UnityEngine;

namespace Talus.Unity
{
    /// <summary>Which of the shapes around a character its bones meet.</summary>
    [Serializable]
    public sealed class GatherSettings
    {
        [Tooltip("Seconds between searches. 0 searches in every frame. Poses are read in every frame either way.")]
        [Min(0)]
        public float interval = 0.2f;

        [Tooltip("With none, WorldStatic and WorldDynamic."), ChannelName]
        public List<string> objectTypes = new List<string>();

        [Tooltip("Metres. 0 takes the reach of the bones, or a publisher's renderers."), Min(0)]
        public float radius;

        [Tooltip("Only what blocks this is gathered. Default is the object type of its body, or else Pawn.")]
        [ChannelName]
        public string objectType = "";

        [Tooltip("What stands for a convex hull.")]
        public GatherConvex convex = GatherConvex.Hull;

        [Tooltip("A hull with more planes than this becomes its box."), Min(4)]
        public int maxConvexPlanes = 64;

        [Tooltip("Adds the ground under the character as a thin box, which also stands for terrain.")]
        public bool ground = true;

        [Tooltip("What stands for a ragdoll or a skeletal body. Its object type must be listed too.")]
        public GatherSkeletal skeletal = GatherSkeletal.None;

        [Tooltip("How many of the nearest shapes are kept."), Range(1, 1024)]
        public int maxShapes = 64;

        [Tooltip("Seconds that a newly found shape takes to push in full."), Min(0)]
        public float fadeTime = 0.2f;

        /// <summary>FNV-1a, which unlike a string's hash code is the same in every run.</summary>
        internal static ulong Tag(string text)
        {
            var hash = 0xcbf29ce484222325;
            foreach (var letter in text ?? "") hash = unchecked((hash ^ letter) * 0x100000001b3);
            return hash;
        }

        internal GatherDef ToDef(World world)
        {
            var def = GatherDef.Defaults();
            def.Interval = interval;
            foreach (var type in objectTypes)
            {
                def.ObjectTypes |= string.IsNullOrEmpty(type) ? 0 : 1ul << (int)world.FindChannel(type);
            }
            def.OverrideRadius = radius > 0;
            if (def.OverrideRadius) def.Radius = radius;
            def.OverrideObjectType = !string.IsNullOrEmpty(objectType);
            if (def.OverrideObjectType) def.ObjectType = world.FindChannel(objectType);
            def.Convex = convex;
            def.MaxConvexPlanes = (uint)maxConvexPlanes;
            def.Ground = ground;
            def.Skeletal = skeletal;
            def.MaxShapes = (uint)maxShapes;
            def.FadeTime = fadeTime;
            return def;
        }
    }
}
